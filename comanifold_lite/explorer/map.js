// The rows or the columns as dots, on equal scales and with y upward, as in the figure.
class Dots extends Surface {
  reset() { [this.magnified, this.shift] = [1, [0, 0]]; }
  middle() { return [this.width / 2, this.height / 2]; }
  pan(step) { this.shift = this.shift.map((x, k) => x + step[k]); }

  zoom(point, factor) {
    const ratio = clamp(this.magnified * factor, 1, 1e4) / this.magnified, middle = this.middle();
    this.shift = this.shift.map((x, k) => (x + middle[k] - point[k]) * ratio + point[k] - middle[k]);
    if ((this.magnified *= ratio) < 1.001) this.reset();
  }

  nearest([x, y]) {
    let best, least = 10 ** 2;
    this.xs.forEach((_, i) => {
      const squared = (this.xs[i] - x) ** 2 + (this.ys[i] - y) ** 2;
      if (squared <= least) [best, least] = [i, squared];
    });
    return best;
  }

  about(point, i = this.nearest(point)) { return i === undefined ? null : this.viewer.about(this.axis, i); }
  click(point, i = this.nearest(point)) { this.viewer.pickOn(this.axis, i === undefined ? [] : [i]); }
  outline() { return new Path2D(`M${this.path.join(" L")}Z`); }

  lasso(outline) { // by the nonzero rule, so that going round twice still encloses
    this.pen.resetTransform();
    const inside = (i) => this.pen.isPointInPath(outline, this.xs[i], this.ys[i], "nonzero");
    this.viewer.pickOn(this.axis, [...this.xs.keys()].filter(inside));
  }

  paint(side, plane, { codes, palette }, chosen) {
    const { pen, width, height } = this, mask = this.viewer.masks[this.axis], n = codes.length;
    const pair = (plane === "layout" ? [-1, 0] : plane.split(",")).map((k) => side.points[+k + 1]);
    const ends = pair.map((v) => [v.reduce((a, b) => (b < a ? b : a), Infinity), v.reduce((a, b) => (b > a ? b : a), -Infinity)]);
    const unit = this.magnified * Math.min(...ends.map(([low, high], k) => ([width, height][k] - 30) / (high - low || 1e-9)));
    const [xs, ys] = ([this.xs, this.ys] = pair.map((v, k) => {
      const origin = this.middle()[k] + this.shift[k], center = (ends[k][0] + ends[k][1]) / 2;
      return v.map((x) => origin + (k ? -unit : unit) * (x - center));
    }));
    const seen = [...xs.keys()].filter((i) => xs[i] >= 0 && xs[i] <= width && ys[i] >= 0 && ys[i] <= height);
    const radius = clamp(50 / Math.sqrt(seen.length), 0.8, 4.5), k = side.neighbors.length / n;
    const near = chosen.length === 1 ? [...side.neighbors.slice(k * chosen[0], k * chosen[0] + k)].filter((i) => i >= 0) : [];
    Object.assign(pen, { strokeStyle: this.ink, globalAlpha: 0.3 });
    for (const i of near) pen.stroke(new Path2D(`M${xs[chosen[0]]},${ys[chosen[0]]} L${xs[i]},${ys[i]}`));
    const lit = [...near, ...seen.filter((i) => mask[i])], few = lit.length <= 30;
    for (const [items, alpha, r] of [[seen.filter((i) => !mask[i]), chosen.length ? 0.2 : 1, radius], [lit, 1, few ? Math.max(radius, 3.5) : radius]]) {
      pen.globalAlpha = alpha;
      for (const i of items) {
        pen.fillStyle = palette[codes[i]];
        if (r < 1.5) { pen.fillRect(xs[i] - r, ys[i] - r, 2 * r, 2 * r); continue; }
        pen.beginPath();
        pen.arc(xs[i], ys[i], r, 0, 2 * Math.PI);
        pen.fill();
        if (few && mask[i]) pen.stroke();
      }
    }
    this.name(chosen.length ? (few ? lit.reverse() : []) : seen.length <= 45 ? seen : []);
    if (!this.path || !this.lassoing) return;
    Object.assign(pen, { strokeStyle: this.ink, fillStyle: "#8882", lineWidth: 1 });
    pen.fill(this.outline());
    pen.stroke(this.outline());
  }

  // Names each item on the first side where no dot of these, and no earlier name, is in the way.
  name(items) {
    const { pen, xs, ys } = this, { labels } = this.viewer.table.sides[this.axis], taken = items.map((i) => [xs[i] - 3, ys[i], 6, 9]);
    Object.assign(pen, { fillStyle: this.ink, strokeStyle: this.paper, lineWidth: 3 });
    for (const i of items) {
      const text = this.fitted(labels[i], 130, items.map((j) => labels[j])), w = pen.measureText(text).width;
      const free = ([x, y]) => x > 0 && x + w < this.width && y > 5 && y < this.height - 5 &&
        taken.every(([a, b, c, reach]) => x > a + c || a > x + w || Math.abs(y - b) >= reach);
      const spots = [[7, 0], [-7 - w, 0], [-w / 2, -12], [-w / 2, 12], [4, -10], [4, 10], [-4 - w, -10], [-4 - w, 10]].map(([x, y]) => [xs[i] + x, ys[i] + y]);
      const spot = spots.find(free) ?? (i === items[0] && spots[+(xs[i] > this.width / 2)]);
      if (!spot) continue;
      taken.push([...spot, w + 3, 12]);
      pen.strokeText(text, ...spot);
      pen.fillText(text, ...spot);
    }
  }
}
