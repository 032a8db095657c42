// How one sample looks. Text from a record goes in only as text nodes and properties, never as markup.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) made.append(child);
  return made;
}

function svgElement(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

const fileAddress = (path) => "./" + path.split("/").map(encodeURIComponent).join("/");
const spell = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${spell(number)} ${noun}${number === 1 ? "" : "s"}`;
const groupClass = (place) => `group-${place % 2}`;

function overlayOf(sample) {
  const overlay = element("div", { className: "overlay" });
  const put = (properties, [x0, y0, x1, y1]) => {
    const { style } = overlay.appendChild(element("div", properties));
    style.setProperty("--x", `${(100 * x0) / sample.width}%`);
    style.setProperty("--y", `${(100 * y0) / sample.height}%`);
    if (x1 === undefined) return;
    style.width = `${(100 * (x1 - x0)) / sample.width}%`;
    style.height = `${(100 * (y1 - y0)) / sample.height}%`;
  };
  const names = new Map(sample.objects.map(([box, name]) => [String(box), name]));
  for (const [box, title, isTarget] of sample.objects) {
    if (!isTarget) put({ className: "other", title }, box);
  }
  const numbers = [];
  sample.groups.forEach(([, boxes], place) =>
    boxes.forEach((box, rank) => {
      put({ className: `target ${groupClass(place)}`, title: names.get(String(box)) ?? "" }, box);
      numbers.push([place, rank, box.slice(0, 2)]);
    }),
  );
  if (sample.segments.length) {
    const drawing = svgElement("svg", { class: groupClass(0), viewBox: `0 0 ${sample.width} ${sample.height}` });
    const line = (kind, [x1, y1], [x2, y2]) => drawing.append(svgElement("line", { class: kind, x1, y1, x2, y2 }));
    sample.segments.forEach(([start, end], rank) => {
      line("halo", start, end);
      line("segment", start, end);
      line("end", start, start);
      line("end", end, end);
      numbers.push([0, rank, [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2]]);
    });
    overlay.append(drawing);
  }
  // Last, so that no box covers a number.
  for (const [place, rank, point] of numbers) {
    put({ className: `number ${groupClass(place)}`, textContent: rank + 1 }, point);
  }
  return overlay;
}

function pictureOf(sample, loading) {
  const image = element("img", { loading, alt: `Sample ${sample.index}`, src: fileAddress(sample.files.image) });
  image.onerror = () => (image.alt = `Cannot show ${sample.files.image}`);
  const frame = element("div", { className: "frame" }, image, overlayOf(sample));
  frame.style.setProperty("--aspect", sample.width / sample.height);
  return frame;
}

function askedOf(sample) {
  const question = element("p", { className: "question" }, sample.question);
  const answer = element("span", { className: "answer", title: "The answer" }, sample.answer);
  return element("div", { className: "asked" }, question, answer);
}

function cardOf(sample, href) {
  const stage = element("div", { className: "stage" }, pictureOf(sample, "lazy"));
  const caption = element("p", { className: "caption" }, `#${sample.index} · ${sample.task} · ${sample.variant}`);
  return element("a", { className: "card", href }, stage, askedOf(sample), caption);
}

function factsOf(sample) {
  const list = element("dl");
  const fact = (name, ...content) => list.append(element("dt", {}, name), element("dd", {}, ...content));
  const code = (text) => element("code", {}, text);
  const marks = sample.groups.length ? sample.groups : [["segments", sample.segments]];
  const legend = ([name, items], place) =>
    element("div", { className: `legend ${groupClass(place)}` }, `${name}: ${items.length}`);
  fact("Annotation", ...marks.map(legend));
  fact("Program", code(sample.program));
  fact(`Sample ${sample.index}`, `${sample.task} · ${sample.variant} · ${sample.width}×${sample.height}`);
  fact("Instance id", code(sample.id));
  fact("Seed", code(sample.seed));
  fact("Files", ...Object.entries(sample.files).map(([kind, path]) => element("a", { href: fileAddress(path) }, kind)));
  fact("Prompt", sample.prompt);
  return [askedOf(sample), list];
}
