// Paints the tiles that the kernel sends, and reports the pointer. Text is only ever textContent.
function render({ model, el }) {
  el.innerHTML = `<div class="cl-demo"><div class="cl-error" role="alert"></div>
    <div class="cl-picture"><svg><polygon/></svg><div class="cl-tip"></div>
    <div class="cl-busy" hidden>working…</div></div><div class="cl-caption"></div></div>`;
  const [root, error, picture, tip, busy, caption] =
    ["demo", "error", "picture", "tip", "busy", "caption"].map((c) => el.querySelector(`.cl-${c}`));
  const outline = el.querySelector("polygon");
  picture.style.aspectRatio = model.get("aspect");

  // One hover or drag is in flight at a time, and the newest one waits behind it.
  let flying = false, waiting = null, hovering = false;
  function stream(event) {
    if (flying) waiting = event;
    else model.send(event);
    flying = true;
  }
  function answered(text) {
    tip.textContent = hovering ? text : "";
    flying = false;
    if (waiting) stream(waiting);
    waiting = null;
  }

  function listen(canvas, panel, gestures) {
    const takes = (gesture) => gestures.includes(gesture);
    const pulls = takes("lasso") || takes("drag") || takes("turn");
    const within = (element, e) => {
      const box = element.getBoundingClientRect();
      return [(e.clientX - box.left) / box.width, (e.clientY - box.top) / box.height];
    };
    let path = null, turned = 0;
    if (pulls) canvas.style.touchAction = "none";
    if (gestures.length) canvas.style.cursor = takes("turn") ? "grab" : "crosshair";
    canvas.onpointerdown = (e) => {
      if (e.button) return;
      canvas.setPointerCapture(e.pointerId);
      [path, turned, hovering, tip.textContent] = [[within(canvas, e)], 0, false, ""];
      if (takes("drag")) stream({ gesture: "drag", panel, points: path });
    };
    canvas.onpointermove = (e) => {
      const point = within(canvas, e);
      if (path) {
        path.push(point);
        if (takes("drag")) stream({ gesture: "drag", panel, points: [point] });
        else if (takes("turn")) {
          const start = waiting?.gesture === "turn" ? waiting.points[0] : path[turned];
          turned = path.length - 1;
          stream({ gesture: "turn", panel, points: [start, point] });
        } else if (takes("lasso")) {
          const [x, y] = within(picture, e);
          const corner = `${x * picture.clientWidth},${y * picture.clientHeight}`;
          outline.setAttribute("points", `${outline.getAttribute("points") ?? ""} ${corner}`);
        }
      } else if (takes("hover")) {
        const [x, y] = within(picture, e);
        hovering = true;
        tip.style.left = `${100 * x}%`;
        tip.style.top = `${100 * y}%`;
        tip.style.translate = `${x < 0.7 ? "14px" : "calc(-100% - 14px)"} -100%`;
        if (!waiting || waiting.gesture === "hover") stream({ gesture: "hover", panel, points: [point] });
      }
    };
    canvas.onpointerup = () => {
      if (!path) return;
      const moved = path.some(([x, y]) => Math.hypot(x - path[0][0], y - path[0][1]) > 0.015);
      const gesture = moved ? "lasso" : "click";
      if (takes(gesture)) model.send({ gesture, panel, points: path });
      canvas.onpointercancel();
    };
    canvas.onpointercancel = () => {
      path = null;
      outline.removeAttribute("points");
    };
    canvas.onpointerleave = () => ([hovering, tip.textContent] = [false, ""]);
  }

  const tiles = {};
  for (const { name, box, gestures } of model.get("panels")) {
    const canvas = (tiles[name] = document.createElement("canvas"));
    ["left", "top", "width", "height"].forEach((side, i) => (canvas.style[side] = `${100 * box[i]}%`));
    Object.assign(canvas, { role: "img", ariaLabel: name.replaceAll("_", " ") });
    canvas.dataset.panel = name;
    listen(canvas, name, gestures);
    picture.insertBefore(canvas, outline.parentNode);
  }

  let painting = Promise.resolve(), frames = 0;
  function show(frame, images) {
    const decoding = images.map((bytes) => createImageBitmap(new Blob([bytes])));
    painting = painting.then(async () => {
      (await Promise.all(decoding)).forEach((bitmap, i) => {
        const canvas = tiles[frame.tiles[i]];
        if (canvas.width !== bitmap.width) canvas.width = bitmap.width;
        if (canvas.height !== bitmap.height) canvas.height = bitmap.height;
        canvas.getContext("2d").drawImage(bitmap, 0, 0);
        bitmap.close();
      });
      if (caption.textContent !== frame.caption) caption.textContent = frame.caption;
      error.textContent = frame.error;
      busy.hidden = !frame.busy;
      picture.style.display = frame.blank ? "none" : "";
      if (images.length) root.dataset.frames = ++frames;
    });
  }
  const receive = (message, images) => ("tip" in message ? answered(message.tip) : show(message, images ?? []));
  model.on("msg:custom", receive);
  show(model.get("first"), model.get("first").images);

  // Ask for one image pixel to each screen pixel.
  let timer, asked;
  const observer = new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const pixels = Math.round(root.clientWidth * devicePixelRatio);
      if (pixels && pixels !== asked) model.send({ pixels: (asked = pixels) });
    }, asked ? 200 : 0);
  });
  observer.observe(root);
  return () => {
    observer.disconnect();
    model.off("msg:custom", receive);
  };
}

export default { render };
