// How one sample looks.

const fileAddress = (path) => "./" + path.split("/").map(encodeURIComponent).join("/");
const groupClass = (place) => `group-${place % 2}`;

// With more objects than this, or with boxes that overlap much, boxes are thin and each number sits on its object.
// With more targets than this, a card shows only dots.
const CROWD = 40;

// Give the boxes, segments and numbers of a sample. `placeNumbers` finds the numbers their places.
function overlayOf(sample, frame) {
  const viewBox = `0 0 ${sample.width} ${sample.height}`;
  const overlay = element("div", { className: "overlay" });
  const isCrowded = sample.objects.length > CROWD || (sample.objects.length > CROWD / 4 && frame.strength < 0.45);
  const middle = ({ point: [x, y] }) => [x + 0.5, y + 0.5];
  Object.assign(frame, { numbers: [], leaders: svgElement("svg", { class: groupClass(0), viewBox }) });
  frame.classList.toggle("crowded", isCrowded);
  const putBox = (className, [x0, y0, x1, y1], object) => {
    const { style } = overlay.appendChild(element("div", { className, title: object?.title ?? "", objectId: object?.id }));
    [style.left, style.width] = [x0, x1 - x0].map((length) => `${(100 * length) / sample.width}%`);
    [style.top, style.height] = [y0, y1 - y0].map((length) => `${(100 * length) / sample.height}%`);
  };
  if (sample.pair?.box) putBox("edit", sample.pair.box);
  const targets = sample.objects.filter((object) => object.isTarget);
  if (targets.length > CROWD && !frame.isLarge) {
    frame.leaders.append(...pathsOf("", targets.map((object) => `M${middle(object)}h0`).join("")));
    overlay.append(frame.leaders);
    return overlay;
  }
  const putNumber = (place, rank, point, object) => {
    const label = element("div", { className: `number ${groupClass(place)}`, objectId: object?.id }, rank + 1);
    frame.numbers.push({ label, point, isOnObject: isCrowded });
  };
  for (const object of sample.objects) if (!object.isTarget) putBox("other", object.box, object);
  // Two objects may have one box, so the annotation is matched to the objects by its order.
  const [withId, ids] = [new Map(targets.map((object) => [object.id, object])), sample.targets.values()];
  sample.groups.forEach(([, boxes], place) =>
    boxes.forEach((box, rank) => {
      const object = withId.get(ids.next().value);
      putBox(`target ${groupClass(place)}`, box, object);
      putNumber(place, rank, isCrowded && object ? middle(object) : box.slice(0, 2), object);
    }),
  );
  if (sample.segments.length) {
    const drawing = svgElement("svg", { class: groupClass(0), viewBox });
    const line = (kind, [x1, y1], [x2, y2]) => drawing.append(svgElement("line", { class: kind, x1, y1, x2, y2 }));
    sample.segments.forEach(([start, end], rank) => {
      line("halo", start, end);
      line("segment", start, end);
      line("end", start, start);
      line("end", end, end);
      putNumber(0, rank, [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2]);
    });
    overlay.append(drawing);
  }
  // Last, so that no box covers a number.
  overlay.append(frame.leaders);
  for (const { label } of frame.numbers) overlay.append(label);
  return overlay;
}

const resized = new ResizeObserver((entries) => {
  for (const { target: frame } of entries) {
    if (!frame.isConnected) resized.unobserve(frame);
    else frame.onplaced(placeNumbers(frame));
  }
});

// The more that boxes overlap, the fainter they are drawn, or a pile would vanish under their lines.
function boxStrength(boxes) {
  const area = ([x0, y0, x1, y1]) => (x1 - x0) * (y1 - y0);
  const around = [0, 1, 2, 3].map((side) => boxes.reduce((edge, box) => Math[side < 2 ? "min" : "max"](edge, box[side]), boxes[0]?.[side]));
  return Math.max(0.3, Math.min(0.85, (0.35 * area(around)) / boxes.reduce((sum, box) => sum + area(box), 0))) || 1;
}

function pictureOf(sample, layer, isLarge) {
  const sizes = sample.objects.map(({ box: [x0, y0, x1, y1] }) => Math.sqrt((x1 - x0) * (y1 - y0))).sort((a, b) => a - b);
  const objectSize = sizes[sizes.length >> 1] ?? 0;
  const strength = boxStrength(sample.objects.map(({ box }) => box));
  const frame = element("div", { className: "frame", sample, isLarge, objectSize, strength, onplaced() {} });
  frame.append(layerOf(sample, layer, isLarge), overlayOf(sample, frame));
  frame.style.setProperty("--aspect", sample.width / sample.height);
  frame.style.setProperty("--strength", strength);
  resized.observe(frame);
  return frame;
}

function askedOf(sample) {
  const question = element("p", { className: "question" }, sample.question);
  const answer = element("span", { className: "answer", title: "The answer" }, sample.answer);
  return element("div", { className: "asked" }, question, answer);
}

const placeOf = ({ task, variant, level }) => [task, level && `level ${level}`, variant].filter(Boolean).join(" · ");

function cardOf(sample, layer, href) {
  const stage = element("div", { className: "stage" }, pictureOf(sample, layer, false));
  const caption = element("p", { className: "caption" }, `#${sample.index} · ${placeOf(sample)}`);
  return element("a", { className: "card", href }, stage, askedOf(sample), caption);
}

// A mask's ids are so small that a browser shows its file as black. So its link opens a copy in colour.
function linkTo(sample, kind, path) {
  const link = element("a", { href: fileAddress(path), target: "_blank" }, kind);
  if (kind !== "mask") return link;
  const colored = element("a", { target: "_blank", title: "The mask in colour" }, kind);
  const canvas = element("canvas");
  const offer = (blob) => {
    URL.revokeObjectURL(linkTo.lastCopy);
    colored.href = linkTo.lastCopy = URL.createObjectURL(blob);
  };
  paintLayer(canvas, sample, "mask", true).then(() => canvas.toBlob((blob) => colored.isConnected && offer(blob)), () => colored.remove());
  Object.assign(link, { textContent: "mask ids", title: "The file itself, whose 16-bit ids look black in a browser" });
  return element("span", {}, colored, link);
}

function factsOf(sample) {
  const [list, fact] = factList();
  const hideWithLabels = (parts) => parts.forEach((part) => part.classList.add("tells-answer"));
  const code = (text) => element("code", {}, text);
  const marks = sample.groups.length ? sample.groups : [["segments", sample.segments]];
  const legend = ([name, items], place) =>
    element("div", { className: `legend ${groupClass(place)}` }, `${name}: ${items.length}`);
  hideWithLabels(fact("Annotation", ...marks.map(legend)));
  if (sample.pair) hideWithLabels(fact("Pair", `The edit is “${sample.pair.edit}”, inside the dashed box.`));
  if (sample.difficulty) hideWithLabels(fact("Difficulty", sample.difficulty));
  fact("Program", code(sample.program));
  fact(`Sample ${sample.index}`, `${placeOf(sample)} · ${sample.width}×${sample.height}`);
  fact("Instance id", code(sample.id));
  fact("Seed", code(sample.seed));
  fact("Files", ...Object.entries(sample.files).map(([kind, path]) => linkTo(sample, kind, path)));
  fact("Prompt", sample.prompt);
  return [askedOf(sample), list];
}
