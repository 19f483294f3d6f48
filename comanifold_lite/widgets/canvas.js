// The browser's end of a demo: asks the kernel for frames, and shows those that come.
const GONE = "The kernel has restarted or stopped. Run the cells down to this one to use the demo.";
const SILENT =
  "The kernel has not answered yet. If it has stopped, run the cells down to this one.";
const PATIENCE = 3000; // milliseconds

/** @param {import("@anywidget/types").RenderProps<{ plan: Plan }>} widget */
function render({ model, el }) {
  const plan = model.get("plan");
  const view = new View(el, plan);
  const frames = new Frames(plan.controls);
  const showing = () => frames.showing(controls[frames.held]?.now().text);

  // One question is in flight at a time, and the newest of each kind waits behind it.
  /** @type {Map<string | number, Question>} */
  const waiting = new Map();
  /** @type {Question | undefined} */
  let flying;
  let patience = 0;

  /** @type {(kind: string | number, question: Question) => void} */
  const ask = (kind, question) => {
    waiting.set(kind, question);
    next();
  };
  function choose() {
    const slider = controls[frames.held];
    const [kind] = waiting.keys();
    // A drag whose frame is in store can wait to be reported, while the next ones are fetched.
    const inStore = kind === frames.held && slider.now().heading && showing() !== frames.real;
    // A slow frame would hold up the tips of someone who is reading the picture.
    const reading = plan.controls[frames.held]?.slow && view.root.querySelector("canvas:hover");
    const ahead = (kind === undefined || inStore) && !reading && frames.wanted(slider);
    if (ahead) return ahead;
    const question = waiting.get(kind);
    waiting.delete(kind);
    return question;
  }
  function next() {
    if (flying || view.controls.disabled) return;
    flying = choose();
    view.root.ariaBusy = `${Boolean(flying || frames.real.busy)}`;
    if (!flying) return;
    // Nobody waits for a frame fetched ahead, unless a question comes to stand behind it.
    const late = () => waiting.size || !(flying && "foresee" in flying);
    patience = setInterval(() => late() && view.write("notice", SILENT), PATIENCE);
    model.send(flying);
  }
  function disconnect() {
    clearInterval(patience);
    view.controls.disabled = true;
    view.write("notice", GONE);
  }

  const controls = plan.controls.map((control, i) => {
    const drawn = drawControl(view.controls, control, (change) => {
      frames.hold(i);
      ask(i, { control: i, ...change });
      view.paint(showing);
    });
    drawn.input.onpointerenter = drawn.input.onfocus = () => {
      if (!frames.real.busy && !waiting.has(frames.held)) frames.hold(i);
      next();
    };
    return drawn;
  });

  for (const { panel, canvas } of view.tiles) {
    /** @type {(gesture: Gesture, at: Point) => void} */
    const tell = (gesture, [x, y]) => {
      const unsent = waiting.get("turn"); // turns add up, where other gestures replace each other
      const [dx, dy] = gesture === "turn" && unsent && "point" in unsent ? unsent.point : [0, 0];
      ask(gesture, { gesture, panel: panel.name, point: [x + dx, y + dy] });
    };
    canvas.addEventListener("pointerleave", next);
    if (panel.gestures.length) {
      listen(canvas, panel.gestures, tell, (at, marked) => view.point(panel, at, marked));
    }
  }

  /** @type {(answer: Answer, buffers: DataView<ArrayBufferLike>[]) => void} */
  const receive = (answer, buffers) => {
    if ("tip" in answer) {
      clearInterval(patience);
      view.write("notice", "");
      view.write("tip", answer.tip);
      flying = undefined;
    } else {
      const redrawn = flying !== undefined && ("pixels" in flying || "gesture" in flying);
      frames.take(answer, /** @type {DataView<ArrayBuffer>[]} */ (buffers), redrawn);
    }
    if (![flying, ...waiting.values()].some((question) => question && "control" in question)) {
      for (const [i, state] of frames.real.controls.entries()) controls[i].show(state);
    }
    view.paint(showing);
    next();
  };
  model.on("msg:custom", receive);
  model.on("comm_live_update", disconnect);
  receive({ ...plan.first, names: Object.keys(plan.first.tiles) }, Object.values(plan.first.tiles));

  // Ask for one image pixel to each screen pixel.
  let asked = 0;
  const observer = new ResizeObserver(() => {
    const pixels = Math.round(view.root.clientWidth * devicePixelRatio);
    if (!pixels || pixels === asked) return;
    asked = pixels;
    frames.hold(frames.held);
    ask("pixels", { pixels });
  });
  observer.observe(view.root);
  return () => {
    observer.disconnect();
    disconnect();
    model.off("msg:custom", receive);
    model.off("comm_live_update", disconnect);
  };
}

export default { render };
