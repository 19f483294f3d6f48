const SLOP = { mouse: 3, finger: 8 }; // pixels that a pointer may move and still click

/** A canvas that zooms, pans, and answers the mouse, fingers and keys. */
class Surface {
  width = 0;
  height = 0;
  ink = "";
  paper = "";
  /** @type {unknown[]} What the picture was last painted from. */
  drawn = [];
  /** @type {Map<number, Point>} The pointers that are down. */
  pointers = new Map();
  /** @type {Point[]} The way that a single pointer has come. A pinch has none. */
  path = [];
  lassoing = false;
  hasLasso = false;

  /**
   * @param {HTMLElement} box
   * @param {Viewer} viewer
   */
  constructor(box, viewer) {
    this.box = box;
    this.viewer = viewer;
    this.canvas = make("canvas", { tabIndex: 0, role: "img", ariaLabel: box.ariaLabel });
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const tools = [
      ["+", "+", "Zoom in"],
      ["−", "-", "Zoom out"],
      ["↺", "0", "Show all"],
    ].map(([sign, key, title]) =>
      make("button", { title, ariaLabel: title, onclick: () => this.press(key) }, sign),
    );
    box.append(this.canvas, make("div", { className: "cx-tools" }, ...tools));
    this.listen();
  }

  // Each kind of surface has its own version of the next eight.
  reset() {}
  middle() {
    return [this.width / 2, this.height / 2];
  }
  /** @type {(point: Point, factor: number) => void} */
  zoom() {}
  /** @type {(step: Point) => void} */
  pan() {}
  /** @type {(point: Point) => void} */
  click() {}
  lasso() {}
  /** @type {(point: Point) => string[]} The lines of the tooltip. */
  about() {
    return [];
  }
  paint() {}

  listen() {
    const { canvas, viewer } = this;
    canvas.onkeydown = (event) => {
      if (!event.ctrlKey && !event.metaKey && this.press(event.key)) event.preventDefault();
    };
    canvas.onwheel = (event) => {
      // In a notebook, a plain wheel goes on scrolling the page.
      if (viewer.live && !event.ctrlKey && document.activeElement !== canvas) return;
      event.preventDefault();
      this.zoom(this.at(event), Math.exp(-clamp(event.deltaY, -150, 150) / 300));
      this.changed();
    };
    // One finger that sets out up or down scrolls the page (see touch-action). Two never do.
    canvas.addEventListener("touchmove", (event) => {
      if (event.touches.length > 1 && event.cancelable) event.preventDefault();
    });
    canvas.onpointerdown = (event) => this.down(event);
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.up(event);
    canvas.onpointerleave = (event) => {
      if (event.pointerType !== "touch") viewer.tell();
    };
  }

  /**
   * Does what a key stands for, and returns whether it stands for anything.
   * @param {string} key
   */
  press(key) {
    const action = {
      "+": () => this.zoom(this.middle(), 1.6),
      "=": () => this.zoom(this.middle(), 1.6),
      "-": () => this.zoom(this.middle(), 1 / 1.6),
      0: () => this.reset(),
      ArrowLeft: () => this.pan([40, 0]),
      ArrowRight: () => this.pan([-40, 0]),
      ArrowUp: () => this.pan([0, 40]),
      ArrowDown: () => this.pan([0, -40]),
      Enter: () => this.click(this.middle()),
    }[key];
    if (!action) return false;
    action();
    this.changed();
    return true;
  }

  /** @param {PointerEvent} event */
  down(event) {
    if (event.button) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, this.at(event));
    this.path = this.pointers.size === 1 ? [this.at(event)] : [];
    this.lassoing = this.hasLasso && !event.shiftKey && this.pointers.size === 1;
  }

  /** @param {PointerEvent} event */
  move(event) {
    const point = this.at(event);
    const last = this.pointers.get(event.pointerId);
    if (!last) return this.viewer.tell(this.about(point), event);
    const step = minus(point, last);
    const slop = event.pointerType === "touch" ? SLOP.finger : SLOP.mouse;
    if (this.path.length === 1 && Math.hypot(...step) <= slop) return;
    const other = [...this.pointers.values()].find((each) => each !== last);
    if (other) this.pinch(other, last, point);
    else if (!this.lassoing) this.pan(step);
    if (this.path.length) this.path.push(point);
    this.pointers.set(event.pointerId, point);
    this.changed();
  }

  /**
   * Keeps what lies under two fingers there, as one of them moves.
   * @type {(still: Point, from: Point, to: Point) => void}
   */
  pinch(still, from, to) {
    const [before, after] = [from, to].map((end) => Math.hypot(...minus(end, still)) || 1);
    const between = still.map((x, k) => (x + from[k]) / 2);
    this.zoom(between, after / before);
    this.pan(minus(to, from).map((x) => x / 2));
  }

  /** @param {PointerEvent} event */
  up(event) {
    if (!this.pointers.delete(event.pointerId)) return;
    this.changed();
    const finished = event.type === "pointerup"; // or else the page has begun to scroll
    if (finished && this.path.length === 1) {
      // A finger cannot hover, so its tap tells.
      if (event.pointerType === "touch") this.viewer.tell(this.about(this.path[0]), event);
      this.click(this.path[0]);
    } else if (finished && this.lassoing) this.lasso();
    this.path = [];
    this.lassoing = false;
  }

  /** @param {MouseEvent} event */
  at({ clientX, clientY }) {
    const { x, y } = this.canvas.getBoundingClientRect();
    return [clientX - Math.round(x), clientY - Math.round(y)];
  }

  changed() {
    this.drawn = [];
    this.viewer.tell();
    this.viewer.later();
  }

  /**
   * Paints, if something that the picture depends on has changed.
   * @param {unknown[]} inputs
   */
  draw(...inputs) {
    const { canvas, pen } = this;
    const style = getComputedStyle(this.viewer.root);
    this.width = this.box.clientWidth;
    this.height = this.box.clientHeight;
    this.ink = style.color;
    this.paper = style.backgroundColor;
    const all = [this.width, this.height, this.ink, devicePixelRatio, ...inputs];
    if (!this.width || all.every((input, i) => input === this.drawn[i])) return;
    this.drawn = all;
    const [width, height] = [this.width, this.height].map((n) => Math.round(n * devicePixelRatio));
    if (canvas.width === width && canvas.height === height) pen.reset();
    else Object.assign(canvas, { width, height });
    canvas.style.width = `${this.width}px`;
    canvas.style.height = `${this.height}px`;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    pen.lineJoin = "round";
    this.paint();
  }

  /**
   * Cuts a long text in the middle, or as near to it as tells the text from its peers.
   * @param {string} text
   * @param {number} room
   * @param {string[]} peers
   */
  fitted(text, room, peers = []) {
    // Case is ignored, or "…male" would pass for no "Female".
    const others = peers.filter((peer) => peer !== text).map((peer) => peer.toLowerCase());
    /** @param {string[]} ends */
    const distinct = (ends) => {
      const [head, tail] = ends.map((end) => end.toLowerCase());
      return !others.some((other) => other.startsWith(head) && other.endsWith(tail));
    };
    let kept = text;
    for (let n = Math.min(text.length - 1, 40); n > 0; n--) {
      if (this.pen.measureText(kept).width <= room) break;
      const cuts = [...Array(n).keys()]
        .sort((a, b) => Math.abs(2 * a + 1 - n) - Math.abs(2 * b + 1 - n))
        .map((k) => [text.slice(0, k), text.slice(text.length + k + 1 - n)]);
      kept = (cuts.find(distinct) ?? cuts[0]).join("…");
    }
    return kept;
  }
}
