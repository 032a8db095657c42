// The failures, and the buttons that copy and save. A reply goes in only as a text node, never as markup.

const PAGE_SIZE = 12;
const CROWD = 40;
const sizeOf = (objects) => Object.keys(objects).length;
const isWrong = ({ sample, reply }) => reply.given !== sample.count;
const FAULTS = {
  "Too few": ({ sample, reply }) => reply.given !== null && reply.given < sample.count,
  "Too many": ({ sample, reply }) => reply.given > sample.count,
  "No answer": ({ reply }) => reply.given === null && !reply.cutOff,
  "Cut off": ({ reply }) => reply.cutOff,
  "Missed an object": ({ reply }) => reply.given !== null && sizeOf(reply.missed),
  "Counted one twice": ({ reply }) => sizeOf(reply.doubled),
  "Invented one": ({ reply }) => reply.inventedCount,
  "Right answer, wrong marks": (failure) => !isWrong(failure),
};
// Each filter lists the choices that a failure passes.
const FILTERS = {
  model: ({ reply }) => [MODELS[reply.model]],
  task: ({ sample }) => [sample.task],
  level: ({ sample }) => (sample.level === null ? [] : [String(sample.level)]),
  fault: (failure) => Object.keys(FAULTS).filter((name) => FAULTS[name](failure)),
};

// Wrong answers with marks to look at come first.
const interest = (failure) => (failure.reply.given === null ? 2 : isWrong(failure) ? 0 : 1);
const failures = SAMPLES.flatMap((sample) => sample.replies.filter((reply) => reply.isFailure).map((reply) => ({ sample, reply })));
failures.sort((one, other) => interest(one) - interest(other));
const view = { matches: failures, page: 0, rank: -1 };

const boxPath = ([x0, y0, x1, y1]) => `M${x0},${y0}H${x1}V${y1}H${x0}Z`;
const dotPath = ([x, y]) => `M${x},${y}h0`;
const crossPath = ([x, y], reach) => `M${x - reach},${y - reach}l${2 * reach},${2 * reach}m0,${-2 * reach}l${-2 * reach},${2 * reach}`;

function overlayOf({ sample, reply }) {
  const drawing = svgElement("svg", { viewBox: `0 0 ${sample.size.join(" ")}` });
  const draw = (kind, marks, pathOf) => {
    const d = marks.map((mark) => pathOf(mark)).join("");
    if (d) drawing.append(svgElement("path", { class: `${kind} halo`, d }), svgElement("path", { class: kind, d }));
  };
  const found = reply.isMarked ? reply.found : sample.targets;
  const arePoints = (marks) => marks[0]?.length === 2;
  draw(arePoints(found) ? "found dots" : "found", found, arePoints(found) ? dotPath : boxPath);
  // An export has no mask, so its objects are boxed.
  if (!reply.shapes) for (const kind of ["missed", "doubled"]) draw(kind, Object.values(reply[kind]), boxPath);
  const reach = Math.max(sample.size[0] / 150, Math.min(sample.objectSize / 4, sample.size[0] / 70));
  draw("invented", reply.invented, arePoints(reply.invented) ? (point) => crossPath(point, reach) : boxPath);
  const shapes = reply.shapes ? [element("img", { src: reply.shapes, alt: "" })] : [];
  return element("div", { className: "overlay" }, ...shapes, drawing);
}

function pictureOf(failure) {
  const { image, size, question, targets } = failure.sample;
  const picture = image
    ? element("img", { src: image, alt: question, draggable: false })
    : element("p", { className: "missing" }, "This sample's image could not be read.");
  const frame = element("div", { className: "frame" }, picture, overlayOf(failure));
  frame.classList.toggle("crowded", targets.length > CROWD);
  frame.classList.toggle("faded", failure.reply.isMarked && chipsOf(failure.reply).hasChildNodes());
  frame.style.setProperty("--aspect", size[0] / size[1]);
  return frame;
}

const chip = (kind, text) => element("span", { className: `chip ${kind}` }, text);
const modelOf = (reply) => element("span", { className: `model series-${reply.model % 8}` }, MODELS[reply.model]);
const saidBy = (reply) => (reply.cutOff ? "cut off" : reply.given === null ? "no answer" : spell(reply.given));
const placeOf = (sample) => sample.task + (sample.level === null ? "" : ` · level ${sample.level}`);

function chipsOf(reply) {
  const counts = [["missed", sizeOf(reply.missed), "missed"], ["doubled", sizeOf(reply.doubled), "counted twice"], ["invented", reply.inventedCount, "invented"]];
  const chips = counts.filter(([, count]) => count).map(([kind, count, words]) => chip(kind, `${spell(count)} ${words}`));
  return element("div", { className: "chips" }, ...chips);
}

function askedOf(failure) {
  const { sample, reply } = failure;
  const said = element("b", { className: isWrong(failure) ? "wrong" : "" }, saidBy(reply));
  const verdict = [reply.given === null ? "" : "said ", said, " · true ", element("b", {}, spell(sample.count))];
  const question = element("p", { className: "question" }, sample.question);
  return element("div", { className: "asked" }, question, element("span", { className: "verdict" }, ...verdict));
}

function cardOf(failure) {
  const stage = element("div", { className: "stage" }, pictureOf(failure));
  const caption = element("p", { className: "caption" }, modelOf(failure.reply), ` · ${placeOf(failure.sample)}`);
  const onclick = () => showRank(view.matches.indexOf(failure));
  return element("button", { className: "card", onclick }, stage, askedOf(failure), chipsOf(failure.reply), caption);
}

function showPage(page) {
  const pages = Math.max(1, Math.ceil(view.matches.length / PAGE_SIZE));
  view.page = Math.max(0, Math.min(page, pages - 1));
  byId("cards").replaceChildren(...view.matches.slice(view.page * PAGE_SIZE, (view.page + 1) * PAGE_SIZE).map(cardOf));
  byId("pages").textContent = `Page ${view.page + 1} of ${pages}`;
  byId("pages").parentElement.hidden = pages === 1;
  byId("previous-page").disabled = view.page === 0;
  byId("next-page").disabled = view.page === pages - 1;
  const why = !FAILED ? "No reply has a fault." : failures.length ? "No failure passes these filters." : "No pictures were asked for.";
  Object.assign(byId("notice"), { textContent: why, hidden: view.matches.length > 0 });
}

function turnPage(change) {
  showPage(view.page + change);
  byId("failures").scrollIntoView();
}

function filter() {
  const passes = (failure) => Object.entries(FILTERS).every(([id, of]) => !byId(id).value || of(failure).includes(byId(id).value));
  view.matches = failures.filter(passes);
  showPage(0);
}

const zoom = zoomable([byId("viewer-picture")]);

function showLarge(failure) {
  const { sample, reply } = failure;
  const [list, fact] = factList();
  const choice = (other) => {
    const onclick = () => showLarge({ sample, reply: other });
    return element("button", { ariaPressed: other === reply, onclick }, modelOf(other), saidBy(other));
  };
  fact(sample.replies.length > 1 ? "Models" : "Model", ...(sample.replies.length > 1 ? sample.replies.map(choice) : [modelOf(reply)]));
  fact("Sample", `${placeOf(sample)}\n`, element("code", {}, sample.id));
  fact(reply.cutOff ? "Reply, cut off by the token limit" : "Reply", reply.text ? element("pre", {}, reply.text) : "It is empty.");
  for (const [kind, name] of [["missed", "Ids of the missed objects"], ["doubled", "Ids of those counted twice"]]) {
    if (sizeOf(reply[kind])) fact(name, Object.keys(reply[kind]).join(", "));
  }
  byId("viewer-facts").replaceChildren(askedOf(failure), chipsOf(reply), list);
  const marks = [chip("missed", "missed"), chip("doubled", "counted twice"), chip("invented", "invented")];
  const key = reply.isMarked ? [chip("found", "the model's mark"), ...marks] : [chip("found", "an object that the question is about")];
  byId("key").replaceChildren(element("div", { className: "chips" }, ...key));
  byId("viewer-picture").replaceChildren(pictureOf(failure));
}

function showRank(rank) {
  if (!view.matches[rank]) return;
  view.rank = rank;
  showLarge(view.matches[rank]);
  byId("previous-sample").disabled = rank === 0;
  byId("next-sample").disabled = rank === view.matches.length - 1;
  openViewer();
  zoom.reset(...view.matches[rank].sample.size);
}

function showMarks(isOn) {
  for (const input of document.querySelectorAll(".switch input")) input.checked = isOn;
  document.body.classList.toggle("no-marks", !isOn);
}

function save(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

for (const [id, choicesOf] of Object.entries(FILTERS)) {
  const counts = new Map();
  for (const name of failures.flatMap(choicesOf)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const names = id === "fault" ? Object.keys(FAULTS).filter((name) => counts.has(name)) : [...counts.keys()].sort();
  byId(id).append(new Option("All", ""), ...names.map((name) => new Option(`${name} (${counts.get(name)})`, name)));
  byId(id).parentElement.hidden = counts.size < 2;
  byId(id).onchange = filter;
}
const spread = ", spread over tasks and levels. --failures N shows more, and --per-sample lists all.";
byId("shown").textContent =
  SAMPLES.length < FAILED ? `${spell(SAMPLES.length)} of the ${spell(FAILED)} samples with a fault${spread}` : `${counted(FAILED, "sample")} with a fault`;
for (const figure of document.querySelectorAll("figure")) {
  const plot = figure.querySelector("svg");
  figure.classList.toggle("tall", plot.viewBox.baseVal.height > 460);
  figure.querySelector(".save").onclick = () => save(`${figure.id}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(plot));
}
for (const panel of document.querySelectorAll("#tables .panel")) {
  const [text, copy] = [panel.querySelector("pre"), panel.querySelector(".copy")];
  panel.querySelector(".save").onclick = () => save(panel.id, "text/plain", text.textContent);
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text.textContent);
      copy.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(text);
      copy.textContent = "Selected";
    }
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  };
}
for (const input of document.querySelectorAll(".switch input")) input.onchange = () => showMarks(input.checked);
byId("previous-page").onclick = () => turnPage(-1);
byId("next-page").onclick = () => turnPage(1);
bindViewer({ step: (change) => showRank(view.rank + change), close: () => byId("viewer").close(), zoom });
byId("viewer").onclose = () => Math.floor(view.rank / PAGE_SIZE) === view.page || showPage(Math.floor(view.rank / PAGE_SIZE));
onKey((key) => key === "b" && (showMarks(document.body.classList.contains("no-marks")), true));
addEventListener("pageshow", () => (filter(), showMarks(document.querySelector(".switch input").checked)));
filter();
