// Elements, keys and the larger view's dialog. Text goes in only as text nodes and properties, never as markup.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) made.append(child);
  return made;
}

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const byId = (id) => document.getElementById(id);
const spell = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${spell(number)} ${noun}${number === 1 ? "" : "s"}`;

// Give a list of terms, and a function that adds one and gives its two elements.
function factList() {
  const list = element("dl");
  const fact = (name, ...content) => [element("dt", {}, name), element("dd", {}, ...content)].map((part) => list.appendChild(part));
  return [list, fact];
}

// `handle` says whether it used the key. A menu keeps the focus after a choice, and would act on such a key too.
function onKey(handle) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || event.target.matches("[type=number]")) return;
    if (handle(event.key.length === 1 ? event.key.toLowerCase() : event.key)) event.preventDefault();
  });
}

const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1 };

function openViewer() {
  if (!byId("viewer").open) byId("viewer").showModal();
  byId("viewer").querySelector("aside").scrollTop = 0;
}

function bindViewer({ step, close, zoom }) {
  const viewer = byId("viewer");
  const zoomKeys = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 };
  for (const [id, key] of [["zoom-in", "+"], ["zoom-out", "-"], ["zoom-fit", "0"]]) byId(id).onclick = () => zoom.by(zoomKeys[key]);
  byId("previous-sample").onclick = () => step(-1);
  byId("next-sample").onclick = () => step(1);
  for (const [target, kind] of [[byId("close"), "click"], [viewer, "cancel"]]) target.addEventListener(kind, close);
  // A drag that selects text ends in a click on the dialog too, so the press and the release must both be outside it.
  const ends = {};
  for (const kind of ["pointerdown", "pointerup"]) viewer.addEventListener(kind, ({ target }) => (ends[kind] = target));
  viewer.addEventListener("click", ({ target }) => [target, ends.pointerdown, ends.pointerup].every((each) => each === viewer) && close());
  onKey((key) => {
    if (viewer.open && key in zoomKeys) zoom.by(zoomKeys[key]);
    else if (viewer.open && key in STEP_KEYS) step(STEP_KEYS[key]);
    else return false;
    return true;
  });
}
