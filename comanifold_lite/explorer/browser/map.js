const MARGIN = 15; // pixels around the dots
const REACH = 10; // pixels from a dot within which the pointer is on it
const MOST_NAMED = 45; // more names than these would hide the dots

/** The rows or the columns as dots, on equal scales and with y upward, as in the figure. */
class Dots extends Surface {
  hasLasso = true;
  magnified = 1;
  shift = [0, 0];
  xs = new Float32Array();
  ys = new Float32Array();

  /**
   * @param {HTMLElement} box
   * @param {Viewer} viewer
   * @param {number} axis
   */
  constructor(box, viewer, axis) {
    super(box, viewer);
    this.axis = axis;
  }

  get side() {
    return this.viewer.scene.sides[this.axis];
  }

  reset() {
    this.magnified = 1;
    this.shift = [0, 0];
  }

  /** @param {Point} step */
  pan(step) {
    this.shift = this.shift.map((x, k) => x + step[k]);
  }

  /** @type {(point: Point, factor: number) => void} */
  zoom(point, factor) {
    const ratio = clamp(this.magnified * factor, 1, 1e4) / this.magnified;
    const fixed = minus(point, this.middle());
    this.shift = this.shift.map((x, k) => (x - fixed[k]) * ratio + fixed[k]);
    this.magnified *= ratio;
    if (this.magnified < 1.001) this.reset();
  }

  /** Brings the chosen dots into view, and zooms out if that needs it. */
  reveal() {
    const placed = this.side.chosen.filter((i) => !Number.isNaN(this.xs[i]));
    if (this.magnified === 1 || placed.every((i) => this.inView(i))) return;
    const ends = [this.xs, this.ys].map((places) => extent(placed.map((i) => places[i])));
    const middle = this.middle();
    this.pan(ends.map(([low, high], k) => middle[k] - (low + high) / 2));
    this.zoom(middle, Math.min(1, this.fit(ends)));
  }

  /**
   * The factor by which these ranges of x and y would fill the canvas.
   * @param {number[][]} ends
   */
  fit(ends) {
    const rooms = [this.width - 2 * MARGIN, this.height - 2 * MARGIN];
    return Math.min(...ends.map(([low, high], k) => rooms[k] / (high - low || 1e-9)));
  }

  /** @param {number} i */
  inView(i) {
    const [x, y] = [this.xs[i], this.ys[i]];
    return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
  }

  /**
   * The item under a point, in a list, or an empty list.
   * @param {Point} point
   */
  under([x, y]) {
    /** @type {number[]} */
    let best = [];
    let least = REACH ** 2;
    for (let i = 0; i < this.xs.length; i++) {
      const squared = (this.xs[i] - x) ** 2 + (this.ys[i] - y) ** 2;
      if (squared <= least) [best, least] = [[i], squared];
    }
    return best;
  }

  /** @param {Point} point */
  about(point) {
    return this.under(point).flatMap((i) => aboutItem(this.side, i));
  }

  /** @param {Point} point */
  click(point) {
    this.viewer.pickOn(this.axis, this.under(point));
  }

  outline() {
    return new Path2D(`M${this.path.join(" L")}Z`);
  }

  lasso() {
    const { pen, xs, ys } = this;
    const outline = this.outline();
    pen.resetTransform();
    // By the nonzero rule, so that going round twice still encloses.
    const inside = [...xs.keys()].filter((i) =>
      pen.isPointInPath(outline, xs[i], ys[i], "nonzero"),
    );
    this.viewer.pickOn(this.axis, inside);
  }

  /** Works out where each dot is on the canvas. */
  place() {
    const { plane } = this.viewer.scene;
    const wanted = plane === "layout" ? [0, 1] : plane.split(",").map((k) => Number(k) + 1);
    const pair = wanted.map((k) => this.side.points[k]);
    const ends = pair.map(extent);
    const unit = this.magnified * this.fit(ends);
    [this.xs, this.ys] = pair.map((values, k) => {
      const origin = this.middle()[k] + this.shift[k];
      const center = (ends[k][0] + ends[k][1]) / 2;
      return values.map((x) => origin + (k ? -unit : unit) * (x - center));
    });
  }

  paint() {
    this.place();
    const { pen, xs, ys, side } = this;
    const { chosen, mask } = side;
    const seen = [...xs.keys()].filter((i) => this.inView(i));
    const radius = clamp(Math.sqrt((this.width * this.height) / seen.length) / 5, 0.8, 4.5);
    const near = chosen.length === 1 ? neighborsOf(side, chosen[0]).map(({ item }) => item) : [];
    pen.strokeStyle = this.ink;
    pen.globalAlpha = 0.3;
    for (const i of near) {
      pen.stroke(new Path2D(`M${xs[chosen[0]]},${ys[chosen[0]]} L${xs[i]},${ys[i]}`));
    }
    pen.globalAlpha = chosen.length ? 0.2 : 1;
    for (const i of seen) if (!mask[i]) this.dot(i, radius, false);
    pen.globalAlpha = 1;
    const lit = [...near, ...seen.filter((i) => mask[i])];
    const few = lit.length <= 30;
    for (const i of lit) this.dot(i, few ? Math.max(radius, 3.5) : radius, few && mask[i] > 0);
    if (chosen.length) this.name(few ? lit.reverse() : []);
    else if (seen.length <= MOST_NAMED) this.name(seen);
    if (this.lassoing) {
      Object.assign(pen, { strokeStyle: this.ink, fillStyle: "#8882", lineWidth: 1 });
      pen.fill(this.outline());
      pen.stroke(this.outline());
    }
  }

  /**
   * Draws one item, hollow if it is thinly observed.
   * @type {(i: number, radius: number, ringed: boolean) => void}
   */
  dot(i, radius, ringed) {
    const { pen } = this;
    const { key, thin } = this.side;
    const [x, y] = [this.xs[i], this.ys[i]];
    const color = key.palette[key.codes[i]];
    pen.fillStyle = color;
    if (radius < 1.5 && !thin[i])
      return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    pen.beginPath();
    pen.arc(x, y, Math.max(radius, 1.5), 0, 2 * Math.PI);
    if (!thin[i]) pen.fill();
    if (thin[i] || ringed) {
      pen.strokeStyle = thin[i] ? color : this.ink;
      pen.stroke();
    }
  }

  /**
   * Names each item on the first side where no dot of these, and no earlier name, is in the way.
   * @param {number[]} items
   */
  name(items) {
    const { pen, xs, ys } = this;
    const labels = items.map((i) => this.side.labels[i]);
    const taken = items.map((i) => ({ left: xs[i] - 3, width: 6, y: ys[i], reach: 9 }));
    Object.assign(pen, { fillStyle: this.ink, strokeStyle: this.paper, lineWidth: 3 });
    for (const [k, i] of items.entries()) {
      const text = this.fitted(labels[k], 130, labels);
      const { width } = pen.measureText(text);
      /** @param {Point} spot */
      const free = ([x, y]) =>
        x === clamp(x, 0, this.width - width) &&
        y === clamp(y, 5, this.height - 5) &&
        taken.every(
          (box) =>
            x > box.left + box.width || box.left > x + width || Math.abs(y - box.y) >= box.reach,
        );
      const across = [7, -7 - width, -width / 2, -width / 2, 4, 4, -4 - width, -4 - width];
      const down = [0, 0, -12, 12, -10, 10, -10, 10];
      const spots = across.map((x, turn) => [xs[i] + x, ys[i] + down[turn]]);
      const inward = spots[xs[i] > this.width / 2 ? 1 : 0];
      const spot = spots.find(free) ?? (k === 0 && inward); // the first is always named
      if (!spot) continue;
      const [x, y] = spot;
      taken.push({ left: x, width: width + 3, y, reach: 12 });
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    }
  }
}
