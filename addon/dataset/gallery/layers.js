// Show masks and layers in colour.
// A page opened from the disk may not read an image's pixels. So masks come from scripts, and depth is filtered.

const DEPTH_COLORS = [[255, 244, 163], [250, 170, 60], [224, 84, 84], [140, 50, 140], [56, 52, 128], [18, 28, 62]];
const CARD_PIXELS = 720;

// Neighbours often have neighbouring ids, so the hue turns by the golden angle.
function colorOf(id) {
  const [hue, light] = [(id * 137.508) % 360, [0.56, 0.7, 0.44][id % 3]];
  return [0, 8, 4].map((start) => {
    const turn = (start + hue / 30) % 12;
    return Math.round(255 * (light - 0.85 * Math.min(light, 1 - light) * Math.max(-1, Math.min(turn - 3, 9 - turn, 1))));
  });
}

async function fileOf(sample, name) {
  const files = await loadScript("masks-", Math.floor(sample.position / PAGE_SIZE));
  if (!files[sample.files[name]]) throw new Error(`Cannot read ${sample.files[name]}`);
  const text = atob(files[sample.files[name]]);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return bytes;
}

// A browser would keep only 8 of a mask's 16 bits, so its PNG is decoded here.
async function maskOf(sample) {
  const [png, parts, stride] = [await fileOf(sample, "mask"), [], 2 * sample.width + 1];
  const header = new DataView(png.buffer);
  for (let start = 8; start < png.length; start += header.getUint32(start) + 12) {
    const isPixels = String.fromCharCode(...png.subarray(start + 4, start + 8)) === "IDAT";
    if (isPixels) parts.push(png.subarray(start + 8, start + 8 + header.getUint32(start)));
  }
  const stream = new Blob(parts).stream().pipeThrough(new DecompressionStream("deflate"));
  const rows = new Uint8Array(await new Response(stream).arrayBuffer());
  if (rows.length !== stride * sample.height) throw new Error(`${sample.files.mask} has another size`);
  const ids = new Uint16Array(sample.width * sample.height);
  for (let start = 0, pixel = 0; start < rows.length; start += stride) {
    if (rows[start]) unfilter(rows, start, stride);
    for (let at = start + 1; at < start + stride; at += 2) ids[pixel++] = (rows[at] << 8) | rows[at + 1];
  }
  return ids;
}

function unfilter(rows, start, stride) {
  for (let at = start + 1; at < start + stride; at++) {
    const [left, up, corner] = [at - 2, at - stride, at - stride - 2].map((from, which) =>
      which !== 1 && at < start + 3 ? 0 : (rows[from] ?? 0),
    );
    const miss = (guess) => Math.abs(left + up - corner - guess);
    const paeth = [up, corner].reduce((best, guess) => (miss(guess) < miss(best) ? guess : best), left);
    rows[at] += [0, left, up, (left + up) >> 1, paeth][rows[start]];
  }
}

const amodalOf = async (sample) => JSON.parse(new TextDecoder().decode(await fileOf(sample, "amodal")));

// List the pixels of a COCO run-length encoding, numbered along the rows.
function pixelsOf({ size: [height, width], counts }) {
  const [lengths, pixels] = [[], []];
  let [value, shift, at] = [0, 0, 0];
  for (const character of counts) {
    const code = character.charCodeAt(0) - 48;
    value += (code & 31) * 2 ** shift;
    shift += 5;
    if (code & 32) continue;
    lengths.push(value - (code & 16 ? 2 ** shift : 0) + (lengths.length > 2 ? lengths.at(-2) : 0));
    [value, shift] = [0, 0];
  }
  lengths.forEach((length, place) => {
    const end = Math.min(Math.max(at + length, at), width * height);
    for (; place % 2 && at < end; at++) pixels.push((at % height) * width + Math.floor(at / height));
    at = end;
  });
  return pixels;
}

// A pixel of an ImageData as one number.
const packed = ([red, green, blue], alpha) => (red | (green << 8) | (blue << 16) | (alpha << 24)) >>> 0;
const isOnEdge = (ids, pixel, width) =>
  ids[pixel - 1] !== ids[pixel] || ids[pixel + 1] !== ids[pixel] || ids[pixel - width] !== ids[pixel] || ids[pixel + width] !== ids[pixel];

function paintMask(colors, sample, ids) {
  const palette = new Map(sample.objects.map(({ id }) => [id, packed(colorOf(id), 255)]));
  colors.fill(packed([16, 17, 21], 255));
  for (let pixel = 0; pixel < ids.length; pixel++) if (ids[pixel]) colors[pixel] = palette.get(ids[pixel]) ?? ~0;
}

// Each object is tinted and outlined, and its hidden part is hatched.
function paintAmodal(colors, { width }, ids, masks) {
  const owner = new Uint16Array(ids.length);
  for (const [key, rle] of Object.entries(masks)) {
    const [id, pixels] = [Number(key), pixelsOf(rle)];
    const [solid, tint] = [packed(colorOf(id), 255), packed(colorOf(id), 96)];
    for (const pixel of pixels) owner[pixel] = id;
    for (const pixel of pixels) {
      const isHatch = ids[pixel] !== id && ((pixel % width) + Math.floor(pixel / width)) % 4 < 2;
      if (isHatch || isOnEdge(owner, pixel, width)) colors[pixel] = solid;
      else if (ids[pixel] === id) colors[pixel] ||= tint;
    }
  }
}

async function paintLayer(canvas, sample, layer, isLarge) {
  const [ids, image] = [await maskOf(sample), new ImageData(sample.width, sample.height)];
  const colors = new Uint32Array(image.data.buffer);
  if (layer === "mask") paintMask(colors, sample, ids);
  else paintAmodal(colors, sample, ids, await amodalOf(sample));
  const scale = isLarge ? 1 : Math.min(1, CARD_PIXELS / Math.max(sample.width, sample.height));
  const bitmap = await createImageBitmap(image);
  Object.assign(canvas, { width: Math.ceil(scale * sample.width), height: Math.ceil(scale * sample.height) });
  canvas.getContext("2d").drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  canvas.classList.add("painted");
}

let filters = 0;

// A browser reads a grey image as 256 levels. `shareOf` says how far along DEPTH_COLORS each level is.
function depthFilter(shareOf) {
  const transfer = svgElement("feComponentTransfer", {});
  [..."RGB"].forEach((channel, place) => {
    const table = Array.from({ length: 256 }, (_, level) => {
      const share = Math.max(0, Math.min(shareOf(level), 0.999));
      const stop = share * (DEPTH_COLORS.length - 1);
      const [low, high] = DEPTH_COLORS.slice(Math.floor(stop)).map((color) => color[place]);
      return level ? (low + (high - low) * (stop % 1)) / 255 : 0;
    });
    transfer.append(svgElement(`feFunc${channel}`, { type: "table", tableValues: table.join(" ") }));
  });
  const region = { x: 0, y: 0, width: 1, height: 1, "color-interpolation-filters": "sRGB" };
  return svgElement("filter", { id: `depth-${++filters}`, ...region }, transfer);
}

function colorDepth(image, sample) {
  const [{ scale, range: [near, far] }, giveUp] = [sample.depth, image.onerror];
  const apply = (filter) => {
    image.after(svgElement("svg", { width: 0, height: 0 }, filter));
    image.style.filter = `url(#${filter.id})`;
  };
  apply(depthFilter((level) => (level - 1) / 254));
  // No run restores a deleted preview. The depth file itself can be shown, in coarser steps.
  image.onerror = () => {
    Object.assign(image, { onerror: giveUp, src: fileAddress(sample.files.depth) });
    apply(depthFilter((level) => (257 * level * scale - near) / (far - near)));
  };
}

// Give the element that shows one layer of a sample.
function layerOf(sample, layer, isLarge) {
  const holder = element("div", { className: `layer layer-${layer}` });
  const complain = (text) => holder.replaceChildren(element("p", { className: "missing" }, text));
  const path = { amodal: sample.files.image, depth: sample.depth?.preview }[layer] ?? sample.files[layer];
  if (!sample.files[layer] || (layer === "depth" && !sample.depth)) {
    complain(`This sample has no ${layer} layer.`);
    return holder;
  }
  if (layer !== "mask") {
    const loading = isLarge ? "eager" : "lazy";
    const image = element("img", { loading, alt: `Sample ${sample.index}`, src: fileAddress(path), draggable: false });
    image.onerror = () => (image.alt = `Cannot show ${path}`);
    holder.append(image);
    if (layer === "depth") colorDepth(image, sample);
  }
  if (layer === "mask" || layer === "amodal") {
    const canvas = holder.appendChild(element("canvas"));
    paintLayer(canvas, sample, layer, isLarge).catch(() => complain(`Cannot show ${sample.files[layer]}`));
  }
  return holder;
}

function legendOf(sample, layer) {
  if (layer === "depth" && sample.depth) {
    const [near, far] = sample.depth.range.map((metres) => `${metres.toPrecision(4)} m`);
    const ramp = element("i");
    ramp.style.background = `linear-gradient(to right, ${DEPTH_COLORS.map((color) => `rgb(${color})`)})`;
    return [near, ramp, far];
  }
  const notes = {
    mask: "Each object has a colour of its own.",
    normal: "More red faces right, more green faces down, and less blue faces the camera.",
    amodal: "Each object's whole shape. Hatched parts are hidden.",
  };
  return [notes[layer] ?? ""];
}
