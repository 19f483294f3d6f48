// Paints the tiles that the kernel sends, and asks it for more. Text is only ever textContent.
const GONE = "The kernel has restarted or stopped. Run the cells down to this one to use the demo.";
const SILENT = "The kernel has not answered yet. If it has stopped, run the cells down to this one.";

function render({ model, el }) {
  const plan = model.get("plan");
  el.innerHTML = `<div class="cl-demo"><fieldset class="cl-controls"></fieldset>
    <div class="cl-notice" role="alert"></div><div class="cl-error" role="alert"></div>
    <div class="cl-picture"><div class="cl-spot" hidden><div class="cl-tip" role="status"></div></div>
    <div class="cl-busy" hidden>working…</div></div><div class="cl-caption" role="status"></div></div>`;
  const part = (name) => el.querySelector(`.cl-${name}`);
  const write = (name, text) => part(name).textContent !== text && (part(name).textContent = text);
  const [root, picture, spot] = ["demo", "picture", "spot"].map(part);
  const still = `.cl-still-${plan.id}`; // of no use while this view lives
  add(el, "style").textContent = `${still} { display: none; }
    .jp-OutputArea-child:has(${still}) { display: none; }`;
  picture.style.aspectRatio = plan.aspect;
  // Jupyter would take plain keys as commands to the notebook, and move the focus away.
  root.onkeydown = (e) => {
    const command = e.ctrlKey || e.metaKey || e.altKey || (e.shiftKey && e.key === "Enter");
    if (!command && e.key !== "Escape") e.stopPropagation();
  };

  // One request is in flight at a time, and the newest of each kind waits behind it.
  const waiting = new Map();
  let flying = null, patience;
  function ask(kind, request) {
    waiting.set(kind, request);
    next();
  }
  function next() {
    if (flying || part("controls").disabled) return;
    const [kind] = waiting.keys();
    flying = waiting.get(kind) ?? wanted();
    waiting.delete(kind);
    root.ariaBusy = Boolean(flying || real.busy);
    if (!flying) return;
    patience = setTimeout(() => write("notice", SILENT), 3000);
    model.send(flying);
  }
  function disconnect() {
    clearTimeout(patience);
    part("controls").disabled = true;
    write("notice", GONE);
  }

  // While idle, fetch the frames around the slider in hand, so that its moves show at once.
  // They are kept by the slider's text, for as long as nothing else changes.
  let held = null, real = { images: {} };
  const foreseen = new Map();
  const rest = (frame) => JSON.stringify(frame.controls?.filter((_, i) => i !== held));
  function wanted() {
    if (held === null || real.busy || real.error) return null;
    const { texts, ahead } = plan.controls[held];
    const away = (i) => Math.abs(i - controls[held].input.valueAsNumber);
    const lacking = [...texts.keys()].filter((i) => away(i) <= ahead && !foreseen.has(texts[i]));
    const [index] = lacking.sort((i, j) => away(i) - away(j));
    return index === undefined ? null : { foresee: held, index };
  }
  function hold(i) {
    if (i === held) return;
    foreseen.clear();
    held = plan.controls[i].ahead ? i : null;
    if (held !== null && !real.busy && !real.error) foreseen.set(real.controls[i].text, real);
  }
  const controls = plan.controls.map((control, i) => {
    const drawn = drawControl(part("controls"), control, (change) => {
      hold(i);
      ask(i, { control: i, ...change });
      if (foreseen.has(control.texts[change.index])) paint();
    });
    drawn.input.onpointerenter = drawn.input.onfocus = () => {
      if (!real.busy) hold(i);
      next();
    };
    return drawn;
  });

  const tiles = plan.panels.map(({ name, left, width, gestures }) => {
    const canvas = add(picture, "canvas", { role: "img", ariaLabel: name.replaceAll("_", " ") });
    Object.assign(canvas.style, { left: `${100 * left}%`, width: `${100 * width}%` });
    canvas.dataset.panel = name;
    function tell(gesture, [x, y]) {
      const [dx, dy] = (gesture === "turn" && waiting.get(gesture)?.point) || [0, 0];
      ask(gesture, { gesture, panel: name, point: [x + dx, y + dy] });
    }
    function point(at, marked) {
      if ((spot.hidden = !at)) return write("tip", "");
      const [x, y] = [100 * (left + at[0] * width), 100 * at[1]];
      Object.assign(spot.style, { left: `${x}%`, top: `${y}%` });
      spot.className = `cl-spot ${marked ? "cl-marked" : ""} ${x > 70 ? "cl-right" : ""}`;
    }
    if (gestures.length) listen(canvas, gestures, tell, point);
    return { name, canvas, image: null };
  });

  let painting = Promise.resolve(), frames = 0;
  function paint() {
    painting = painting.then(async () => {
      const frame = (!real.error && foreseen.get(controls[held]?.input.ariaValueText)) || real;
      const stale = tiles.filter((tile) => tile.image !== (frame.images[tile.name] ?? null));
      const images = await Promise.all(stale.map(({ name }) => frame.images[name]));
      stale.forEach((tile, i) => {
        const { width, height } = images[i];
        if (tile.canvas.width !== width || !tile.image) Object.assign(tile.canvas, { width, height });
        tile.canvas.getContext("2d").drawImage(images[i], 0, 0);
        tile.image = frame.images[tile.name];
      });
      write("caption", frame.caption);
      write("error", frame.error);
      part("busy").hidden = !frame.busy;
      if (stale.length) root.dataset.frames = ++frames;
    });
  }

  function take(message, buffers) {
    const fresh = message.names.map((name, i) => [name, createImageBitmap(new Blob([buffers[i]]))]);
    const frame = { ...message, images: { ...real.images, ...Object.fromEntries(fresh) } };
    if (!("foresee" in frame)) {
      if (flying?.pixels || flying?.gesture || rest(frame) !== rest(real)) foreseen.clear();
      real = frame;
    }
    if (held !== null && !frame.busy && !real.error && (frame.foresee ?? held) === held) {
      const text = plan.controls[held].texts[frame.index] ?? frame.controls[held].text;
      if (!foreseen.has(text)) foreseen.set(text, frame);
    }
  }
  function receive(message, buffers) {
    if ("tip" in message) { // which ends the answer to a request
      clearTimeout(patience);
      write("notice", "");
      write("tip", message.tip);
      flying = null;
    } else take(message, buffers);
    const moving = [flying, ...waiting.values()].some((request) => request?.control >= 0);
    if (!moving) real.controls.forEach((state, i) => controls[i].show(state));
    paint();
    next();
  }
  model.on("msg:custom", receive);
  model.on("comm_live_update", disconnect);
  receive({ ...plan.first, names: Object.keys(plan.first.tiles) }, Object.values(plan.first.tiles));

  // Ask for one image pixel to each screen pixel.
  let asked;
  const observer = new ResizeObserver(() => {
    const pixels = Math.round(root.clientWidth * devicePixelRatio);
    if (pixels && pixels !== asked) ask("pixels", { pixels: (asked = pixels) });
  });
  observer.observe(root);
  return () => {
    observer.disconnect();
    disconnect();
    model.off("msg:custom", receive);
    model.off("comm_live_update", disconnect);
  };
}

export default { render };
