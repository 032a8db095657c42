// The picture of the larger view, with its pair beside it, and the object under the pointer.

const stages = [byId("viewer-picture"), byId("viewer-partner")];
const zoom = zoomable(stages);
// What each stage shows: {sample, layer, frame, ids, amodal, pointed}.
const halves = [];

// A pair is shown in the dataset's order, whichever half is chosen.
function showLarge(sample, partner, layer) {
  const shown = partner ? [sample, partner].sort((one, other) => one.position - other.position) : [sample];
  const isSame = shown.length === halves.length && shown.every((each, place) => each.position === halves[place].sample.position);
  stages[1].hidden = !partner;
  if (!isSame) {
    halves.splice(0, 2, ...shown.map((each, place) => fillStage(stages[place], each, layer)));
    if (!partner) stages[1].replaceChildren();
    zoom.reset(sample.width, sample.height);
  }
  halves.forEach((half, place) => {
    if (layer !== half.layer) half.frame.firstChild.replaceWith(layerOf(half.sample, layer, true));
    half.layer = layer;
    const answer = element("b", { className: "tells-answer" }, ` · answer ${half.sample.answer}`);
    const name = `#${half.sample.index}, ${half.sample.position === sample.position ? "this sample" : "its pair"}`;
    stages[place].querySelector(".half")?.remove();
    if (partner) stages[place].append(element("p", { className: "half" }, name, answer));
    highlight(half, null);
  });
  byId("legend").replaceChildren(...legendOf(sample, layer));
}

function fillStage(stage, sample, layer) {
  const half = { sample, layer, frame: pictureOf(sample, layer, true), ids: null, amodal: null, pointed: null };
  half.frame.onplaced = (left) => (byId("unnumbered").textContent = left ? `Zoom in for ${counted(left, "more number")}` : "");
  half.frame.onplaced(0);
  stage.replaceChildren(half.frame);
  // Without its mask the picture still shows, and only pointing is lost.
  const keep = (key, read) => read(sample).then((value) => (half[key] = value), () => {});
  keep("ids", maskOf);
  if (sample.files.amodal) keep("amodal", amodalOf);
  return half;
}

function objectAt({ sample, frame, ids }, event) {
  const { left, top, width } = frame.getBoundingClientRect();
  const [x, y] = [event.clientX - left, event.clientY - top].map((length) => Math.floor((length * sample.width) / width));
  const id = event.target.objectId ?? (x >= 0 && x < sample.width && ids?.[y * sample.width + x]);
  return sample.objects.find((each) => each.id === id) ?? null;
}

// Outline an object, with its hidden part if the sample has an amodal layer, and say what it is.
function highlight(half, object) {
  if (object && object === half.pointed) return;
  const { sample, frame, ids, amodal } = half;
  half.pointed = object;
  frame.querySelector(".highlight")?.remove();
  for (const mark of frame.querySelectorAll(".overlay > div")) mark.classList.toggle("pointed", !!object && mark.objectId === object.id);
  const number = frame.querySelector(".number.pointed")?.textContent;
  const role = number ? `No. ${number}` : object?.isTarget ? "Counted" : "Not counted";
  const about = object ? [element("span", { className: "tells-answer" }, `${role} · ${object.title} · `), `${Math.round(100 * object.visible)}% visible`] : [];
  byId("pointed").replaceChildren(...about);
  if (!object || !ids) return;
  const [x0, y0, x1, y1] = object.box;
  const shown = new Set();
  for (let y = y0; y < Math.min(y1, sample.height); y++) {
    for (let pixel = y * sample.width + x0; pixel < y * sample.width + x1; pixel++) if (ids[pixel] === object.id) shown.add(pixel);
  }
  const paths = [["hidden", amodal?.[object.id] ? new Set(pixelsOf(amodal[object.id])) : []], ["halo", shown], ["shown", shown]];
  const drawing = svgElement("svg", { class: "highlight", viewBox: `0 0 ${sample.width} ${sample.height}` });
  drawing.append(...paths.map(([kind, pixels]) => svgElement("path", { class: kind, d: outlineOf(pixels, sample.width) })));
  frame.firstChild.after(drawing);
}

function outlineOf(pixels, width) {
  let path = "";
  for (const pixel of pixels) {
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    if (!pixels.has(pixel - width)) path += `M${x},${y}h1`;
    if (!pixels.has(pixel + width)) path += `M${x},${y + 1}h1`;
    if (x === 0 || !pixels.has(pixel - 1)) path += `M${x},${y}v1`;
    if (x === width - 1 || !pixels.has(pixel + 1)) path += `M${x + 1},${y}v1`;
  }
  return path;
}

stages.forEach((stage, place) => {
  const point = (event) => halves[place] && highlight(halves[place], objectAt(halves[place], event));
  stage.onpointerdown = point;
  stage.onpointermove = (event) => zoom.pointers.size || point(event);
  stage.onpointerleave = ({ pointerType }) => pointerType === "mouse" && halves[place] && highlight(halves[place], null);
});
