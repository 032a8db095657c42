// Place a picture's numbers so that none covers another. Lengths are in the screen's pixels.

// Where a number may go, in halves of its own size, nearest first.
const NUDGES = [-3, -2, -1, 0, 1, 2, 3]
  .flatMap((x) => [-3, -2, -1, 0, 1, 2, 3].map((y) => [x / 2, y / 2]))
  .sort((a, b) => Math.hypot(1.6 * a[0], a[1]) - Math.hypot(1.6 * b[0], b[1]));
const CELL = 64;
// A number is left out if it would hide more than this share of a usual object, or half of that in a crowded card
// or on a phone.
const MOST_COVER = 0.4;
const PHONE = matchMedia("(max-width: 820px), (max-height: 450px)");
const ruler = document.createElement("canvas").getContext("2d");

// Each tag is {x, y, width, height}. This gives the centre of each, or null where there is no room near it.
function spread(tags, width, height) {
  const cells = new Map();
  const centres = tags.map(() => null);
  const clamp = (value, size, limit) => Math.max(size / 2, Math.min(value, limit - size / 2));
  function claim(tag, [across, down]) {
    const x = clamp(tag.x + across * (tag.width + 1), tag.width, width);
    const y = clamp(tag.y + down * (tag.height + 1), tag.height, height);
    const cell = Math.floor(x / CELL) + 1e5 * Math.floor(y / CELL);
    const covers = (other) =>
      2 * Math.abs(other.x - x) < other.width + tag.width + 1 && 2 * Math.abs(other.y - y) < other.height + tag.height + 1;
    for (const row of [-1e5, 0, 1e5]) {
      for (const column of [-1, 0, 1]) if (cells.get(cell + row + column)?.some(covers)) return null;
    }
    cells.set(cell, [...(cells.get(cell) ?? []), { ...tag, x, y }]);
    return [x, y];
  }
  // Every number gets its chance at a near place before any takes a farther one.
  for (const nudge of NUDGES) tags.forEach((tag, place) => (centres[place] ??= claim(tag, nudge)));
  return centres;
}

// A frame's `numbers` lists each {label, point}, in the image's pixels. This gives how many found no room.
function placeNumbers(frame) {
  const { numbers, leaders, sample, clientWidth: width, clientHeight: height } = frame;
  if (!numbers.length || !width) return 0;
  const scale = width / sample.width;
  // The smaller the objects are on the screen, the smaller the type, so that it hides little of them.
  const size = frame.isLarge ? Math.round(Math.max(9, Math.min(13, 0.22 * scale * frame.objectSize))) : 9;
  frame.style.setProperty("--type", `${size}px`);
  ruler.font = `700 ${size}px Arial, "Liberation Sans", sans-serif`;
  const digit = ruler.measureText("0").width;
  const tags = numbers.map(({ label, point }) => ({
    x: point[0] * scale,
    y: point[1] * scale,
    width: Math.ceil(digit * label.textContent.length) + 3,
    height: size + 1,
  }));
  let [lines, dots] = ["", ""];
  const mostCover = PHONE.matches || (numbers[0].isOnObject && !frame.isLarge) ? MOST_COVER / 2 : MOST_COVER;
  const isTooSmall = tags.at(-1).width * tags.at(-1).height > mostCover * (scale * frame.objectSize) ** 2;
  const centres = isTooSmall ? tags.map(() => null) : spread(tags, width, height);
  centres.forEach((centre, place) => {
    const [tag, { label, point, isOnObject }] = [tags[place], numbers[place]];
    label.hidden = !centre;
    if (!centre) return (dots += isOnObject ? `M${point}h0` : "");
    const [left, top] = [centre[0] - tag.width / 2, centre[1] - tag.height / 2];
    label.style.cssText = `left: ${Math.round(left)}px; top: ${Math.round(top)}px; width: ${tag.width}px`;
    if (Math.abs(centre[0] - tag.x) > tag.width / 2 + 1 || Math.abs(centre[1] - tag.y) > tag.height / 2 + 1) {
      lines += `M${point}L${centre[0] / scale},${centre[1] / scale}`;
      dots += `M${point}h0`;
    }
  });
  leaders.replaceChildren(...pathsOf(lines, dots));
  return centres.filter((centre) => !centre).length;
}

const pathsOf = (lines, dots) =>
  [["leader", lines], ["dot-halo", dots], ["dot", dots]].map(([kind, d]) => svgElement("path", { class: kind, d }));
