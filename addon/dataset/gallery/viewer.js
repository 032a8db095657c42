// The picture of the larger view: zoom, pan, and the object under the pointer.

const ZOOM_STEP = 1.5;
// The most that it zooms, in pixels of the screen for one of the image.
const MOST_SCALE = 12;

const stage = byId("viewer-picture");
// `x` and `y` are how far the picture's centre is from the stage's.
const large = { sample: null, layer: null, frame: null, zoom: 1, x: 0, y: 0, ids: null, amodal: null, pointed: null };

function showLarge(sample, layer) {
  if (sample.position !== large.sample?.position) {
    const frame = pictureOf(sample, layer, true);
    frame.onplaced = (left) => (byId("unnumbered").textContent = left ? `Zoom in for ${counted(left, "more number")}` : "");
    frame.onplaced(0);
    Object.assign(large, { sample, frame, zoom: 1, x: 0, y: 0, ids: null, amodal: null });
    stage.replaceChildren(frame);
    // Without its mask the picture still shows, and only pointing is lost.
    const keep = (key, read) => read(sample).then((value) => large.sample === sample && (large[key] = value), () => {});
    keep("ids", maskOf);
    if (sample.files.amodal) keep("amodal", amodalOf);
    zoomBy(1);
  } else if (layer !== large.layer) large.frame.firstChild.replaceWith(layerOf(sample, layer, true));
  large.layer = layer;
  byId("legend").replaceChildren(...legendOf(sample, layer));
  highlight(null);
}

// Zoom about a place, given from the stage's centre. The picture never leaves a gap that it could fill.
function zoomBy(factor, x = 0, y = 0) {
  const { sample, frame } = large;
  const fit = Math.min(stage.clientWidth / sample.width, stage.clientHeight / sample.height);
  const zoom = Math.max(1, Math.min(large.zoom * factor, Math.max(MOST_SCALE / fit, 2)));
  const held = (about, offset, side, room) => {
    const most = Math.max(0, (side * fit * zoom - room) / 2);
    return Math.max(-most, Math.min(about + ((offset - about) * zoom) / large.zoom, most));
  };
  large.x = held(x, large.x, sample.width, stage.clientWidth);
  large.y = held(y, large.y, sample.height, stage.clientHeight);
  large.zoom = zoom;
  frame.style.setProperty("--zoom", zoom);
  frame.style.translate = `calc(${large.x}px - 50%) calc(${large.y}px - 50%)`;
  frame.classList.toggle("magnified", fit * zoom >= 4);
  stage.classList.toggle("zoomed", zoom > 1);
  byId("zoom-fit").textContent = `${Math.round(100 * fit * zoom)}%`;
}

function zoomAt(event, factor) {
  const { left, top, width, height } = stage.getBoundingClientRect();
  zoomBy(factor, event.clientX - left - width / 2, event.clientY - top - height / 2);
}

function objectAt(event) {
  const { sample, frame, ids } = large;
  const { left, top, width } = frame.getBoundingClientRect();
  const [x, y] = [event.clientX - left, event.clientY - top].map((length) => Math.floor((length * sample.width) / width));
  const id = event.target.objectId ?? (x >= 0 && x < sample.width && ids?.[y * sample.width + x]);
  return sample.objects.find((each) => each.id === id) ?? null;
}

// Outline an object, with its hidden part if the sample has an amodal layer, and say what it is.
function highlight(object) {
  if (object && object === large.pointed) return;
  const { sample, frame, ids, amodal } = large;
  large.pointed = object;
  frame.querySelector(".highlight")?.remove();
  for (const mark of frame.querySelectorAll(".overlay > div")) mark.classList.toggle("pointed", !!object && mark.objectId === object.id);
  const number = frame.querySelector(".number.pointed")?.textContent;
  const role = number ? `No. ${number}` : object?.isTarget ? "Counted" : "Not counted";
  byId("pointed").textContent = object ? `${role} · ${object.title} · ${Math.round(100 * object.visible)}% visible` : "";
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

let dragged = null;
stage.onpointerdown = (event) => {
  highlight(objectAt(event));
  dragged = event;
  stage.setPointerCapture(event.pointerId);
};
stage.onlostpointercapture = () => (dragged = null);
stage.onpointermove = (event) => {
  if (!dragged) return highlight(objectAt(event));
  large.x += event.clientX - dragged.clientX;
  large.y += event.clientY - dragged.clientY;
  dragged = event;
  zoomBy(1);
};
stage.onpointerleave = ({ pointerType }) => pointerType === "mouse" && highlight(null);
stage.ondblclick = (event) => zoomAt(event, large.zoom > 1 ? 0 : ZOOM_STEP ** 3);
stage.onwheel = (event) => {
  event.preventDefault();
  zoomAt(event, ZOOM_STEP ** Math.max(-1, Math.min(-event.deltaY / (event.deltaMode ? 3 : 120), 1)));
};
new ResizeObserver(() => large.sample && stage.clientWidth && zoomBy(1)).observe(stage);
