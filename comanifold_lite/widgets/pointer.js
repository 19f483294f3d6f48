/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PRESSES_ACROSS = 40;

/**
 * Report a panel's gestures. The arrow keys move a pointer too.
 * @param {HTMLCanvasElement} canvas
 * @param {Gesture[]} gestures those that the panel takes
 * @param {(gesture: Gesture, at: Point) => void} tell
 * @param {(at: Point | null, marked?: boolean) => void} point places the tip, or hides it
 */
function listen(canvas, gestures, tell, point) {
  const turns = gestures.includes("turn");
  /** @type {Point} */
  let at = [0.5, 0.5];
  let pressed = false;

  /** @type {typeof tell} */
  const report = (gesture, where) => {
    if (gestures.includes(gesture)) tell(gesture, where);
  };
  /** @type {(event: PointerEvent) => Point} */
  const within = ({ offsetX, offsetY }) => [
    offsetX / canvas.clientWidth,
    offsetY / canvas.clientHeight,
  ];
  /** @type {(share: number, step: number) => number} */
  const nudged = (share, step) => Math.min(1, Math.max(0, share + step / PRESSES_ACROSS));
  /** @type {(to: Point, pulling: boolean) => void} */
  const move = (to, pulling) => {
    if (pulling) report("turn", [to[0] - at[0], to[1] - at[1]]);
    at = to;
    report(pressed ? "drag" : "hover", at);
  };
  function press() {
    report("drag", at);
    report("click", at);
  }

  canvas.tabIndex = 0;
  canvas.ariaDescription = turns ? "Arrow keys turn it." : "Arrow keys point, Enter clicks.";
  canvas.style.cursor = turns ? "grab" : "crosshair";
  if (turns || gestures.includes("drag")) canvas.style.touchAction = "none";
  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    at = within(event);
    pressed = true;
    press();
  };
  canvas.onpointermove = (event) => {
    move(within(event), pressed);
    point(at);
  };
  canvas.onpointerup = canvas.onpointercancel = () => {
    pressed = false;
  };
  canvas.onpointerleave = canvas.onblur = () => point(null);
  canvas.onkeydown = (event) => {
    const step = ARROWS[event.key];
    if (step) move([nudged(at[0], step[0]), nudged(at[1], step[1])], true);
    else if (event.key === "Enter" && !event.shiftKey && !event.ctrlKey) press();
    else return;
    point(at, !turns);
    event.preventDefault();
  };
}
