// Pages and the larger view. All state is in the address, so Back, reloading and bookmarks work.

const MOST_KEPT_SCRIPTS = 64;

const state = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function address(changes) {
  const entries = Object.entries({ ...state(), ...changes }).filter(([, value]) => value !== undefined && value !== "");
  return "#" + new URLSearchParams(entries);
}

const go = (changes) => (location.hash = address(changes));
const filterBy = (changes) => go({ ...changes, page: "", sample: "" });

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

async function partnerOf({ pair, position }) {
  const beside = pair ? [position - 1, position + 1].filter((each) => each >= 0 && each < KIND_OF.length) : [];
  const found = await Promise.allSettled(beside.map(sampleAt));
  return found.find(({ value }) => value?.pair?.id === pair.id)?.value;
}

function tell(message) {
  Object.assign(byId("notice"), { textContent: message, hidden: !message });
}

const view = { filters: null, matches: [], page: null, layer: null, rank: -1, position: null, turn: 0, closingTo: null };

function showFilters(wanted) {
  const filters = JSON.stringify(FILTERS.map((key) => wanted[key]));
  if (filters === view.filters) return;
  Object.assign(view, { filters, matches: matching(wanted), page: null });
  showSummary(wanted);
  for (const name of MENUS) showChoices(name, wanted);
  showHistogram(wanted);
}

function showPager(page, pages) {
  Object.assign(byId("page"), { value: page, max: pages });
  byId("pages").textContent = `of ${spell(pages)}`;
  byId("pages-below").textContent = `Page ${spell(page)} of ${spell(pages)}`;
  byId("pages-below").parentElement.hidden = pages === 1;
  for (const where of ["", "-below"]) {
    Object.assign(byId(`previous-page${where}`), { disabled: page === 1, onclick: () => go({ page: page - 1 }) });
    Object.assign(byId(`next-page${where}`), { disabled: page === pages, onclick: () => go({ page: page + 1 }) });
  }
}

function showLayerButtons(shown) {
  for (const button of document.querySelectorAll(".layers button")) button.ariaPressed = button.value === shown;
}

// Change the address without a step for Back.
function amend(changes) {
  history.replaceState(history.state, "", address(changes));
  show();
}

const chooseLayer = (layer) => amend({ layer: layer === "image" ? "" : layer });
const chooseLabels = (isOn) => amend({ labels: isOn ? "" : "off" });

// The larger view is one step forward from its grid, so that Back closes it.
function openSample(event, position) {
  if (event.button || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!state().sample) history.pushState({ isOverGrid: true }, "", address({ page: view.page, sample: position }));
  show();
}

// Closing takes that step back, and carries along what was changed meanwhile.
function closeViewer() {
  const grid = address({ sample: "", page: view.page });
  if (view.closingTo || !state().sample) return;
  if (!history.state?.isOverGrid) return amend({ sample: "", page: view.page });
  view.closingTo = grid;
  history.back();
}

function showViewer(sample, partner, layer) {
  if (!sample) {
    halves.length = 0;
    view.position = null;
    return byId("viewer").close();
  }
  if (sample.position !== view.position || !byId("viewer").open) {
    byId("viewer-facts").replaceChildren(...factsOf(sample));
    openViewer();
  }
  view.position = sample.position;
  byId("previous-sample").disabled = view.rank === 0;
  byId("next-sample").disabled = view.rank === view.matches.length - 1;
  showLarge(sample, partner, layer);
}

function showCards(samples, layer, page) {
  const cells = [];
  const hasPairs = samples.some((sample) => sample.pair);
  samples.forEach((sample, place) => {
    const card = cardOf(sample, layer, address({ page, sample: sample.position }));
    card.onclick = (event) => openSample(event, sample.position);
    if (sample.pair && sample.pair.id === samples[place - 1]?.pair?.id) cells.at(-1).append(card);
    else cells.push(hasPairs ? element("div", { className: "pair" }, card) : card);
  });
  byId("cards").classList.toggle("paired", hasPairs);
  byId("cards").replaceChildren(...cells);
}

const scrollToCards = () => scrollTo(0, Math.min(scrollY, document.querySelector(".masthead").offsetHeight));

async function show() {
  const [wanted, turn] = [state(), ++view.turn];
  const layer = LAYERS.includes(wanted.layer) ? wanted.layer : "image";
  byId("labels").checked = byId("viewer-labels").checked = wanted.labels !== "off";
  document.body.classList.toggle("no-labels", wanted.labels === "off");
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
  const sample = samples[view.rank % PAGE_SIZE];
  const partner = sample && (await partnerOf(sample));
  if (turn !== view.turn) return;
  tell(message);
  // The cards behind the larger view change their layer only when it closes.
  if (page !== view.page || message || (layer !== view.layer && view.rank < 0)) {
    showCards(samples, layer, page);
    // A new filter leaves the page where it is, so that the histogram stays under the pointer.
    if (page !== view.page && (view.page !== null || byId("histogram").getBoundingClientRect().bottom < 0)) scrollToCards();
    Object.assign(view, { page: message ? null : page, layer });
  }
  showViewer(sample, partner, layer);
}

function stepSample(change) {
  const position = view.matches[view.rank + change];
  if (position !== undefined) amend({ sample: position });
}

byId("page").onchange = ({ target }) => go({ page: target.value });
byId("labels").onchange = byId("viewer-labels").onchange = ({ target }) => chooseLabels(target.checked);
for (const group of document.querySelectorAll(".layers")) {
  const button = (value, place) => element("button", { value, title: `Key: ${place + 1}`, onclick: () => chooseLayer(value) }, value);
  group.append(...LAYERS.map(button));
}
bindViewer({ step: stepSample, close: closeViewer, zoom });
onKey((key) => {
  if (key === "b") chooseLabels(state().labels === "off");
  else if (/^[1-9]$/.test(key) && LAYERS[key - 1]) chooseLayer(LAYERS[key - 1]);
  else if (key in STEP_KEYS) byId(STEP_KEYS[key] < 0 ? "previous-page" : "next-page").click();
  else return false;
  return true;
});
addEventListener("hashchange", () => {
  if (view.closingTo) history.replaceState(null, "", view.closingTo);
  view.closingTo = null;
  show();
});
addEventListener("pageshow", show);
show();
