// The menus and the histogram.
// FACETS lists each menu's [name, choices]. KINDS lists each kind of sample as a text of numbers: its answer, then a
// choice for each menu. KIND_OF gives each sample's place in that list.

const MOST_BARS = 48;
const MENUS = FACETS.map(([name]) => name);
const FILTERS = [...MENUS, "answer"];

const kinds = KINDS.map((kind) => {
  const [answer, ...choices] = kind.split(",").map(Number);
  return { answer, count: 0, ...Object.fromEntries(FACETS.map(([name, names], place) => [name, names[choices[place]]])) };
});
for (const place of KIND_OF) kinds[place].count++;
const total = (some) => some.reduce((sum, kind) => sum + kind.count, 0);

function passing(wanted) {
  const [least, most = least] = (wanted.answer ?? "").split("..").map(Number);
  const chosen = MENUS.filter((name) => wanted[name]);
  return (kind) => chosen.every((name) => kind[name] === wanted[name]) && (!wanted.answer || (least <= kind.answer && kind.answer <= most));
}

function matching(wanted) {
  const passes = kinds.map(passing(wanted));
  const found = new Uint32Array(KIND_OF.length);
  let count = 0;
  for (let position = 0; position < KIND_OF.length; position++) {
    if (passes[KIND_OF[position]]) found[count++] = position;
  }
  return found.subarray(0, count);
}

function showChoices(key, wanted) {
  const counts = new Map(wanted[key] ? [[wanted[key], 0]] : []);
  for (const kind of kinds.filter(passing({ ...wanted, [key]: "" }))) {
    if (kind[key]) counts.set(kind[key], (counts.get(kind[key]) ?? 0) + kind.count);
  }
  const names = [...counts.keys()].sort(new Intl.Collator("en", { numeric: true }).compare);
  byId(key).replaceChildren(new Option("All", ""), ...names.map((name) => new Option(`${name} (${spell(counts.get(name))})`, name)));
  byId(key).value = wanted[key] ?? "";
}

// Give the least answer of each bar, and one more than the greatest. Where most answers are small, the bars of larger
// ones cover more, as the levels do.
function barEdges(shown, mostBars) {
  const least = shown.reduce((value, kind) => Math.min(value, kind.answer), Infinity);
  const span = shown.reduce((value, kind) => Math.max(value, kind.answer - least + 1), 0);
  const isSkewed = span > mostBars && total(shown.filter((kind) => kind.answer - least < span / 4)) > total(shown) / 2;
  const edges = [0];
  while (edges.at(-1) < span) {
    const width = isSkewed ? (span ** (1 / mostBars) - 1) * edges.at(-1) : span / mostBars;
    edges.push(edges.at(-1) + Math.max(1, Math.ceil(width)));
  }
  return edges.map((edge) => least + edge);
}

function showHistogram(wanted) {
  const [shown, room] = [kinds.filter(passing({ ...wanted, answer: "" })), byId("histogram").clientWidth];
  const edges = barEdges(shown, Math.max(12, Math.min(MOST_BARS, Math.floor(room / 14))));
  const counts = new Array(edges.length - 1).fill(0);
  for (const kind of shown) counts[edges.findLastIndex((edge) => edge <= kind.answer)] += kind.count;
  const labelStep = Math.ceil((counts.length * (8 * String(edges.at(-1)).length + 8)) / room);
  const bars = counts.map((count, place) => {
    const [first, last] = [edges[place], edges[place + 1] - 1];
    const answer = first === last ? `${first}` : `${first}..${last}`;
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
  const shown = kinds.filter(passing(wanted));
  const different = (key) => counted(new Set(shown.map((kind) => kind[key])).size, key);
  const isFiltered = FILTERS.some((key) => wanted[key]);
  byId("total").textContent = (isFiltered ? `${spell(total(shown))} of ` : "") + counted(total(kinds), "sample");
  byId("summary").textContent = `${different("task")} · ${different("variant")}`;
  byId("clear").disabled = !isFiltered;
}

for (const [name, choices] of FACETS) {
  const menu = element("select", { id: name, onchange: () => filterBy({ [name]: menu.value }) });
  const hidden = choices.length < 2 && !["task", "variant"].includes(name);
  // The width of the longest choice, so that the menus stay where they are when their choices narrow.
  menu.style.width = `${choices.reduce((most, choice) => Math.max(most, choice?.length ?? 0), 0) + 9}ch`;
  byId("filters").append(element("label", { hidden }, name[0].toUpperCase() + name.slice(1), menu));
}
byId("clear").onclick = () => filterBy(Object.fromEntries(FILTERS.map((name) => [name, ""])));
document.body.style.setProperty("--total-width", `${190 + 42 * spell(KIND_OF.length).length}px`);
