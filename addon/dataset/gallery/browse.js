// Filters, pages and the larger view. All state is in the address, so Back and bookmarks work.
// KINDS lists each [task, variant, answer, how many]; KIND_OF gives each sample's place in that list.

const MOST_BARS = 48;
const MOST_BAR_LABELS = 24;
const MOST_KEPT_SCRIPTS = 64;
const FILTERS = ["task", "variant", "answer"];

const kinds = KINDS.map(([task, variant, answer, count]) => ({ task, variant, answer, count }));
const total = (some) => some.reduce((sum, kind) => sum + kind.count, 0);
const state = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function address(changes) {
  const entries = Object.entries({ ...state(), ...changes }).filter(([, value]) => value !== undefined && value !== "");
  return "#" + new URLSearchParams(entries);
}

const go = (changes) => (location.hash = address(changes));
const filterBy = (changes) => go({ ...changes, page: "", sample: "" });

function passes(kind, wanted) {
  const [least, most = least] = (wanted.answer ?? "").split("..").map(Number);
  return (
    (!wanted.task || kind.task === wanted.task) &&
    (!wanted.variant || kind.variant === wanted.variant) &&
    (!wanted.answer || (least <= kind.answer && kind.answer <= most))
  );
}

function matching(wanted) {
  const passing = kinds.map((kind) => passes(kind, wanted));
  const found = new Uint32Array(KIND_OF.length);
  let count = 0;
  for (let position = 0; position < KIND_OF.length; position++) {
    if (passing[KIND_OF[position]]) found[count++] = position;
  }
  return found.subarray(0, count);
}

// A page opened from the disk may not fetch, but it may run scripts. Each file in gallery/ is one, which calls this.
function shard(content) {
  document.currentScript.content = content;
}

const scripts = new Map();

function loadScript(prefix, number) {
  const padded = (value, digits) => String(value).padStart(digits, "0");
  const path = `gallery/${prefix}${padded(Math.floor(number / SHARDS_A_FOLDER), 4)}/${padded(number, 7)}.js`;
  if (scripts.has(path)) return scripts.get(path);
  const loaded = new Promise((resolve, reject) => {
    const script = element("script", { src: path });
    script.onload = script.onerror = () => {
      script.remove();
      if (script.content) return resolve(script.content);
      scripts.delete(path);
      reject(new Error(`Cannot read ${path}. Keep this page in its dataset's folder.`));
    };
    document.head.append(script);
  });
  scripts.set(path, loaded);
  if (scripts.size > MOST_KEPT_SCRIPTS) scripts.delete(scripts.keys().next().value);
  return loaded;
}

async function sampleAt(position) {
  const number = Math.floor(position / SHARD_SIZE);
  const card = (number ? await loadScript("", number) : FIRST_SHARD)[position % SHARD_SIZE];
  const targets = new Set(card.targets);
  const objects = card.objects.map(([id, box, point, visible, name]) => {
    return { id, box, point, visible, title: `id ${id}: ${name}`, isTarget: targets.has(id) };
  });
  return { ...card, position, objects };
}

function showChoices(key, wanted) {
  const counts = new Map(wanted[key] ? [[wanted[key], 0]] : []);
  for (const kind of kinds.filter((each) => passes(each, { ...wanted, [key]: "" }))) {
    counts.set(kind[key], (counts.get(kind[key]) ?? 0) + kind.count);
  }
  const options = [...counts.keys()].sort().map((name) => new Option(`${name} (${spell(counts.get(name))})`, name));
  byId(key).replaceChildren(new Option("All", ""), ...options);
  byId(key).value = wanted[key] ?? "";
}

function showHistogram(wanted) {
  const shown = kinds.filter((kind) => passes(kind, { ...wanted, answer: "" }));
  const least = shown.reduce((value, kind) => Math.min(value, kind.answer), Infinity);
  const span = shown.reduce((value, kind) => Math.max(value, kind.answer - least + 1), 0);
  const step = Math.ceil(span / MOST_BARS) || 1;
  const counts = new Array(Math.ceil(span / step)).fill(0);
  for (const kind of shown) counts[Math.floor((kind.answer - least) / step)] += kind.count;
  const labelStep = Math.ceil(counts.length / MOST_BAR_LABELS);
  const bars = counts.map((count, place) => {
    const first = least + place * step;
    const answer = step === 1 ? `${first}` : `${first}..${first + step - 1}`;
    const isChosen = wanted.answer === answer;
    const title = `${answer}: ${counted(count, "sample")}`;
    const [fill, label] = [element("i"), element("span", {}, place % labelStep ? "" : first)];
    fill.style.height = `${(100 * count) / Math.max(...counts)}%`;
    const bar = element("button", { title, ariaLabel: title, ariaPressed: isChosen, disabled: !count }, fill, label);
    bar.onclick = () => filterBy({ answer: isChosen ? "" : answer });
    return bar;
  });
  byId("histogram").replaceChildren(...bars);
}

function showSummary(wanted) {
  const shown = kinds.filter((kind) => passes(kind, wanted));
  const different = (key) => counted(new Set(shown.map((kind) => kind[key])).size, key);
  const isFiltered = FILTERS.some((key) => wanted[key]);
  byId("total").textContent = (isFiltered ? `${spell(total(shown))} of ` : "") + counted(total(kinds), "sample");
  byId("summary").textContent = `${different("task")} · ${different("variant")}`;
  byId("clear").hidden = !isFiltered;
}

function tell(message) {
  Object.assign(byId("notice"), { textContent: message, hidden: !message });
}

const view = { filters: null, matches: [], page: null, layer: null, rank: -1, turn: 0 };

function showFilters(wanted) {
  const filters = JSON.stringify(FILTERS.map((key) => wanted[key]));
  if (filters === view.filters) return;
  Object.assign(view, { filters, matches: matching(wanted), page: null });
  showSummary(wanted);
  showChoices("task", wanted);
  showChoices("variant", wanted);
  showHistogram(wanted);
}

function showPager(page, pages) {
  Object.assign(byId("page"), { value: page, max: pages });
  byId("pages").textContent = `of ${spell(pages)}`;
  Object.assign(byId("previous-page"), { disabled: page === 1, onclick: () => go({ page: page - 1 }) });
  Object.assign(byId("next-page"), { disabled: page === pages, onclick: () => go({ page: page + 1 }) });
}

function showLayerButtons(shown) {
  for (const button of document.querySelectorAll(".layers button")) button.ariaPressed = button.value === shown;
}

function chooseLayer(layer) {
  if (layer) location.replace(address({ layer: layer === "image" ? "" : layer }));
}

function showViewer(sample, layer) {
  const viewer = byId("viewer");
  if (!sample) {
    large.sample = null;
    return viewer.close();
  }
  byId("viewer-facts").replaceChildren(...factsOf(sample));
  byId("previous-sample").disabled = view.rank === 0;
  byId("next-sample").disabled = view.rank === view.matches.length - 1;
  if (!viewer.open) viewer.showModal();
  showLarge(sample, layer);
}

async function show() {
  const [wanted, turn] = [state(), ++view.turn];
  const layer = LAYERS.includes(wanted.layer) ? wanted.layer : "image";
  showLayerButtons(layer);
  showFilters(wanted);
  view.rank = view.matches.indexOf(Number(wanted.sample));
  const pages = Math.max(1, Math.ceil(view.matches.length / PAGE_SIZE));
  const asked = view.rank < 0 ? parseInt(wanted.page) || 1 : Math.floor(view.rank / PAGE_SIZE) + 1;
  const page = Math.min(Math.max(asked, 1), pages);
  showPager(page, pages);
  const positions = [...view.matches.subarray((page - 1) * PAGE_SIZE, page * PAGE_SIZE)];
  let samples = [];
  let message = positions.length ? "" : kinds.length ? "No sample passes these filters." : "No samples yet.";
  try {
    samples = await Promise.all(positions.map(sampleAt));
  } catch (error) {
    message = error.message;
  }
  if (turn !== view.turn) return;
  tell(message);
  // The cards behind the larger view change their layer only when it closes.
  if (page !== view.page || message || (layer !== view.layer && view.rank < 0)) {
    const cards = samples.map((sample) => cardOf(sample, layer, address({ page, sample: sample.position })));
    byId("cards").replaceChildren(...cards);
    if (page !== view.page) scrollTo(0, 0);
    Object.assign(view, { page: message ? null : page, layer });
  }
  showViewer(samples[view.rank % PAGE_SIZE], layer);
}

function stepSample(change) {
  const position = view.matches[view.rank + change];
  if (position !== undefined) location.replace(address({ sample: position }));
}

function showLabels(isOn) {
  byId("labels").checked = byId("viewer-labels").checked = isOn;
  document.body.classList.toggle("no-labels", !isOn);
}

const closeViewer = () => location.replace(address({ sample: "", page: view.page }));

byId("task").onchange = byId("variant").onchange = ({ target }) => filterBy({ [target.id]: target.value });
byId("clear").onclick = () => filterBy({ task: "", variant: "", answer: "" });
byId("page").onchange = ({ target }) => go({ page: target.value });
byId("labels").onchange = byId("viewer-labels").onchange = ({ target }) => showLabels(target.checked);
for (const group of document.querySelectorAll(".layers")) {
  const button = (value, place) => element("button", { value, title: `Key: ${place + 1}`, onclick: () => chooseLayer(value) }, value);
  group.append(...LAYERS.map(button));
}
const ZOOM_KEYS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 };
for (const [id, key] of [["zoom-in", "+"], ["zoom-out", "-"], ["zoom-fit", "0"]]) byId(id).onclick = () => zoomBy(ZOOM_KEYS[key]);
byId("previous-sample").onclick = () => stepSample(-1);
byId("next-sample").onclick = () => stepSample(1);
byId("close").onclick = byId("viewer").oncancel = closeViewer;
byId("viewer").onclick = ({ target }) => target === byId("viewer") && closeViewer();
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, [type=number]")) return;
  const change = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.key.toLowerCase() === "b") showLabels(!byId("labels").checked);
  else if (/^[1-9]$/.test(event.key)) chooseLayer(LAYERS[event.key - 1]);
  else if (event.key in ZOOM_KEYS && large.sample) zoomBy(ZOOM_KEYS[event.key]);
  else if (change && byId("viewer").open) stepSample(change);
  else if (change) byId(change < 0 ? "previous-page" : "next-page").click();
});
addEventListener("hashchange", show);
addEventListener("pageshow", () => showLabels(byId("labels").checked));
show();
