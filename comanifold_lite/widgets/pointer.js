// Reports a panel's gestures, in shares of its size. The arrow keys move a pointer too.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function listen(canvas, gestures, tell, point) {
  const takes = (gesture) => gestures.includes(gesture);
  const report = (gesture, at) => takes(gesture) && tell(gesture, at);
  const within = (e) => [e.offsetX / canvas.clientWidth, e.offsetY / canvas.clientHeight];
  let at = [0.5, 0.5], pressed = false;
  function move(to, pulling) {
    if (pulling) report("turn", [to[0] - at[0], to[1] - at[1]]);
    report(pressed ? "drag" : "hover", (at = to));
  }
  function press() {
    report("drag", at);
    report("click", at);
  }

  canvas.tabIndex = 0;
  canvas.ariaDescription = takes("turn") ? "Arrow keys turn it." : "Arrow keys point, Enter clicks.";
  canvas.style.cursor = takes("turn") ? "grab" : "crosshair";
  if (takes("drag") || takes("turn")) canvas.style.touchAction = "none";
  canvas.onpointerdown = (e) => {
    if (e.button) return;
    canvas.setPointerCapture(e.pointerId);
    [at, pressed] = [within(e), true];
    press();
  };
  canvas.onpointermove = (e) => {
    move(within(e), pressed);
    point(at, false);
  };
  canvas.onpointerup = canvas.onpointercancel = () => (pressed = false);
  canvas.onpointerleave = canvas.onblur = () => point(null);
  canvas.onkeydown = (e) => {
    const step = ARROWS[e.key];
    if (step) move(at.map((share, i) => Math.min(1, Math.max(0, share + step[i] / 40))), true);
    else if (e.key === "Enter" && !e.shiftKey && !e.ctrlKey) press();
    else return;
    point(at, !takes("turn"));
    e.preventDefault();
  };
}
