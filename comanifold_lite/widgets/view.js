/** A demo's elements, onto which frames are painted. Text is only ever textContent. */
class View {
  #painting = Promise.resolve();
  #count = 0;
  /** @type {Map<HTMLCanvasElement, Promise<ImageBitmap>>} */
  #painted = new Map();

  /**
   * @param {HTMLElement} parent
   * @param {Plan} plan
   */
  constructor(parent, plan) {
    this.root = add(parent, "div", { className: "cl-demo cl-live" });
    this.controls = add(this.root, "fieldset", { className: "cl-controls" });
    this.notice = add(this.root, "div", { className: "cl-notice", role: "alert" });
    this.error = add(this.root, "div", { className: "cl-error", role: "alert" });
    const picture = add(this.root, "div", { className: "cl-picture" });
    this.spot = add(picture, "div", { className: "cl-spot", hidden: true });
    this.tip = add(this.spot, "div", { className: "cl-tip", role: "status" });
    this.busy = add(picture, "div", { className: "cl-busy", textContent: "working…" });
    this.caption = add(this.root, "div", { className: "cl-caption", role: "status" });

    picture.style.aspectRatio = `${plan.aspect}`;
    this.tiles = plan.panels.map((panel) => {
      const ariaLabel = panel.name.replaceAll("_", " ");
      const canvas = add(picture, "canvas", { role: "img", ariaLabel });
      canvas.style.left = `${100 * panel.left}%`;
      canvas.style.width = `${100 * panel.width}%`;
      canvas.dataset.panel = panel.name;
      return { panel, canvas };
    });

    // Jupyter would take plain keys as commands to the notebook, and move the focus away.
    this.root.onkeydown = (event) => {
      const runs = event.shiftKey && event.key === "Enter";
      const command = event.ctrlKey || event.metaKey || event.altKey || runs;
      if (!command && event.key !== "Escape") event.stopPropagation();
    };
  }

  /**
   * A screen reader speaks on every write, so the same text is not written twice.
   * @param {"notice" | "error" | "tip" | "caption"} part
   * @param {string} text
   */
  write(part, text) {
    if (this[part].textContent !== text) this[part].textContent = text;
  }

  /**
   * Put the tip at a place in a panel, or hide it.
   * @param {PanelPlan} panel
   * @param {Point | null} at
   * @param {boolean} marked whether to draw a ring there, for want of a mouse pointer
   */
  point(panel, at, marked = false) {
    this.spot.hidden = !at;
    if (!at) return this.write("tip", "");
    const x = panel.left + at[0] * panel.width;
    this.spot.style.left = `${100 * x}%`;
    this.spot.style.top = `${100 * at[1]}%`;
    this.spot.classList.toggle("cl-marked", marked);
    this.spot.classList.toggle("cl-right", x > 0.7);
  }

  /** @param {() => Frame} latest called once the frames before it are painted */
  paint(latest) {
    this.#painting = this.#painting.then(() => this.#paint(latest()));
  }

  /** @param {Frame} frame */
  async #paint({ images, caption, error, busy }) {
    const stale = this.tiles.filter((t) => this.#painted.get(t.canvas) !== images[t.panel.name]);
    const bitmaps = await Promise.all(stale.map(({ panel }) => images[panel.name]));
    for (const [i, { panel, canvas }] of stale.entries()) {
      const { width, height } = bitmaps[i];
      if (canvas.width !== width || canvas.height !== height) {
        Object.assign(canvas, { width, height });
      }
      canvas.getContext("2d")?.drawImage(bitmaps[i], 0, 0);
      this.#painted.set(canvas, images[panel.name]);
    }
    this.write("caption", caption);
    this.write("error", error);
    this.busy.hidden = !busy;
    if (stale.length) this.root.dataset.frames = `${++this.#count}`;
  }
}
