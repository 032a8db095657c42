// Zoom and pan in the larger view, by wheel, double click, drag and pinch.

const ZOOM_STEP = 1.5;
// The most that it zooms, in pixels of the screen for one of the image.
const MOST_SCALE = 12;

// All the stages have one size, and move together. `x` and `y` are how far a picture's centre is from its stage's.
function zoomable(stages) {
  const view = { factor: 1, x: 0, y: 0, width: 1, height: 1, pointers: new Map() };
  const [holder, first] = [byId("viewer-pictures"), stages[0]];

  // Zoom about a place, given from the stage's centre. The picture never leaves a gap that it could fill.
  view.by = (change, x = 0, y = 0) => {
    if (!first.clientWidth || !first.clientHeight) return;
    const fit = Math.min(first.clientWidth / view.width, first.clientHeight / view.height);
    const factor = Math.max(1, Math.min(view.factor * change, Math.max(MOST_SCALE / fit, 2)));
    const held = (about, offset, side, room) => {
      const most = Math.max(0, (side * fit * factor - room) / 2);
      return Math.max(-most, Math.min(about + ((offset - about) * factor) / view.factor, most));
    };
    view.x = held(x, view.x, view.width, first.clientWidth);
    view.y = held(y, view.y, view.height, first.clientHeight);
    view.factor = factor;
    holder.style.cssText = `--zoom: ${factor}; --x: ${view.x}px; --y: ${view.y}px`;
    holder.classList.toggle("magnified", fit * factor >= 4);
    holder.classList.toggle("zoomed", factor > 1);
    byId("zoom-fit").textContent = `${Math.round(100 * fit * factor)}%`;
  };
  view.reset = (width, height) => {
    Object.assign(view, { width, height, factor: 1, x: 0, y: 0 });
    byId("viewer").style.setProperty("--picture-aspect", width / height);
    view.by(1);
  };

  for (const stage of stages) {
    const zoomAt = ({ clientX, clientY }, change) => {
      const { left, top, width, height } = stage.getBoundingClientRect();
      view.by(change, clientX - left - width / 2, clientY - top - height / 2);
    };
    stage.addEventListener("pointerdown", (event) => {
      view.pointers.set(event.pointerId, event);
      stage.setPointerCapture(event.pointerId);
    });
    stage.addEventListener("lostpointercapture", (event) => view.pointers.delete(event.pointerId));
    stage.addEventListener("pointermove", (event) => {
      const before = view.pointers.get(event.pointerId);
      if (!before) return;
      view.pointers.set(event.pointerId, event);
      const other = [...view.pointers.values()].find((each) => each !== event);
      // In a pinch, the picture stays under the finger that has not moved.
      const reach = ({ clientX, clientY }) => Math.hypot(clientX - other.clientX, clientY - other.clientY) || 1;
      if (other) return zoomAt(other, reach(event) / reach(before));
      view.x += event.clientX - before.clientX;
      view.y += event.clientY - before.clientY;
      view.by(1);
    });
    stage.ondblclick = (event) => zoomAt(event, view.factor > 1 ? 0 : ZOOM_STEP ** 3);
    stage.onwheel = (event) => {
      event.preventDefault();
      zoomAt(event, ZOOM_STEP ** Math.max(-1, Math.min(-event.deltaY / (event.deltaMode ? 3 : 120), 1)));
    };
  }
  new ResizeObserver(() => view.by(1)).observe(first);
  return view;
}
