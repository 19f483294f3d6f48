const STRIP = 10; // pixels across a strip of colors
const GUTTER = 10; // pixels between the table and its smoothed copy
const LINE = 11; // pixels that a label needs
const FADED = 0x38ffffff; // a mask that leaves a pixel's color, and little of its opacity

/**
 * A color such as "#0072b2" as a pixel of an ImageData.
 * @param {string} hex
 */
function pixelOf(hex) {
  const bytes = [1, 3, 5].map((i) => Number.parseInt(hex.slice(i, i + 2), 16));
  return new Uint32Array(Uint8Array.of(...bytes, 255).buffer)[0];
}

/** The table beside its smoothed copy. Its pairs are for the rows and the columns, so [y, x]. */
class Heatmap extends Surface {
  /** Where the part on show starts, and its length, as shares of the axis. */
  ranges = AXES.map(() => ({ low: 0, span: 1 }));
  start = [0, 0];
  size = [1, 1];
  /** The room for the labels. */
  rooms = [0, 0];
  /**
   * The item that each pixel shows. Painting, hovering and clicking all read this, so they agree
   * however many items share a pixel.
   * @type {Int32Array[]}
   */
  items = [];

  reset() {
    this.ranges = AXES.map(() => ({ low: 0, span: 1 }));
  }

  middle() {
    return [this.start[1] + this.size[1] / 2, this.start[0] + this.size[0] / 2];
  }

  /**
   * The pixel along each axis, and whether it is in the smoothed copy.
   * @param {Point} point
   */
  locate([x, y]) {
    const smoothed = x >= this.start[1] + this.size[1] + GUTTER;
    const left = this.start[1] + (smoothed ? this.size[1] + GUTTER : 0);
    return { pixels: [Math.floor(y - this.start[0]), Math.floor(x - left)], smoothed };
  }

  /**
   * Over the labels of one axis, only that axis zooms.
   * @type {(point: Point, factor: number) => void}
   */
  zoom(point, factor) {
    const { pixels } = this.locate(point);
    this.ranges = this.ranges.map(({ low, span }, axis) => {
      const share = pixels[axis] / this.size[axis];
      const least = this.size[axis] / 24 / this.viewer.scene.sides[axis].labels.length;
      const next = share < 0 || share > 1 ? span : clamp(span / factor, least, 1);
      return { low: clamp(low + share * (span - next), 0, 1 - next), span: next };
    });
  }

  /** @param {Point} step */
  pan(step) {
    for (const [axis, range] of this.ranges.entries()) {
      const moved = (step[1 - axis] / this.size[axis]) * range.span;
      range.low = clamp(range.low - moved, 0, 1 - range.span);
    }
  }

  /** Brings the chosen items into view, and zooms out if that needs it. */
  reveal() {
    for (const [axis, range] of this.ranges.entries()) {
      const { order, mask, chosen } = this.viewer.scene.sides[axis];
      if (!chosen.length) continue;
      const first = order.findIndex((i) => mask[i] > 0) / order.length;
      const last = (order.findLastIndex((i) => mask[i] > 0) + 1) / order.length;
      if (first >= range.low && last <= range.low + range.span) continue;
      range.span = Math.max(range.span, last - first);
      range.low = clamp((first + last - range.span) / 2, 0, 1 - range.span);
    }
  }

  /**
   * The row and the column under a point. Over the labels there is only one of them.
   * @param {Point} point
   */
  under(point) {
    const { pixels } = this.locate(point);
    return this.items.map((items, axis) => (pixels[axis] in items ? [items[pixels[axis]]] : []));
  }

  /** @param {Point} point */
  about(point) {
    const { scene } = this.viewer;
    const [rows, columns] = this.under(point);
    if (rows.length && columns.length) {
      return aboutCell(scene, rows[0], columns[0], this.locate(point).smoothed);
    }
    const side = scene.sides[rows.length ? 0 : 1];
    return [...rows, ...columns].flatMap((i) => aboutItem(side, i));
  }

  /** @param {Point} point */
  click(point) {
    const picked = this.under(point);
    const again = JSON.stringify(picked) === JSON.stringify(this.viewer.chosen);
    this.viewer.pick(again ? [[], []] : picked);
  }

  paint() {
    const { pen } = this;
    const { table, scale } = this.viewer.scene;
    this.measure();
    this.items = AXES.map((_, axis) => this.assign(axis));
    const [top, left] = this.start;
    const second = left + this.size[1] + GUTTER;
    this.box.parentElement?.style.setProperty("--starts", `${left}px ${second - left}px`);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.cells(table.shades), left, top);
    pen.drawImage(this.cells(scale.shades), second, top);
    const named = AXES.map((_, axis) => this.named(axis));
    for (const [axis, x] of [
      [0, left],
      [1, left],
      [1, second],
    ]) {
      pen.save(); // the columns' strips and labels are the rows', turned a quarter
      pen.translate(x, top);
      pen.rotate((-axis * Math.PI) / 2);
      this.paintStrips(axis, x === left);
      this.paintLabels(axis, named[axis]);
      pen.restore();
    }
  }

  /** Shares the canvas out between the labels, the strips and the two heatmaps. */
  measure() {
    this.rooms = this.viewer.scene.sides.map(({ labels }, axis) => {
      const some = [...labels.slice(0, 200), ...labels.slice(-1)];
      const widest = Math.max(...some.map((text) => this.pen.measureText(text).width));
      return Math.ceil(clamp(widest, 36, axis ? 80 : Math.max(this.width / 6, 76)));
    });
    this.start = [2 * STRIP + 2, this.rooms[0] + 2 * STRIP + 10];
    const height = this.height - this.start[0] - this.rooms[1] - 8;
    const width = Math.floor((this.width - this.start[1] - GUTTER) / 2);
    this.size = [Math.max(height, 1), Math.max(width, 1)];
  }

  /** @param {Uint8Array} shades */
  cells(shades) {
    const { table, sides } = this.viewer.scene;
    const [height, width] = this.size;
    const [rows, columns] = this.items;
    const [down, across] = sides.map(({ mask }) => mask);
    const all = sides.every(({ chosen }) => !chosen.length);
    const ramp = Uint32Array.from(table.ramp, pixelOf);
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    for (let y = 0; y < height; y++) {
      const first = rows[y] * across.length;
      const lit = all || down[rows[y]];
      for (let x = 0; x < width; x++) {
        const color = ramp[shades[first + columns[x]]];
        pixels[y * width + x] = lit || across[columns[x]] ? color : color & FADED;
      }
    }
    const sheet = new OffscreenCanvas(width, height);
    sheet.getContext("2d")?.putImageData(image, 0, 0);
    return sheet;
  }

  /**
   * The strip of clusters, and that of the dots' colors if they mean something else.
   * @type {(axis: number, titled: boolean) => void}
   */
  paintStrips(axis, titled) {
    const { pen } = this;
    const { cut, key } = this.viewer.scene.sides[axis];
    const items = this.items[axis];
    const outward = axis ? 1 : -1;
    for (const [k, strip] of [...new Set([cut, key])].entries()) {
      const { codes, palette, names } = strip;
      const [inner, depth] = [outward * (2 + k * STRIP), outward * (STRIP - 1)];
      const starts = [...items.keys()].filter((at) => codes[items[at]] !== codes[items[at - 1]]);
      for (const [run, start] of starts.entries()) {
        const code = codes[items[start]];
        const length = (starts[run + 1] ?? items.length) - start;
        pen.fillStyle = palette[code];
        pen.strokeStyle = this.ink;
        if (strip === key) pen.fillRect(inner, start, depth, length);
        else pen.strokeRect(inner + outward / 2, start + 0.5, depth - outward, length);
        if (strip === cut && length >= 9) {
          pen.fillStyle = strip === key ? "#fff" : this.ink;
          const number = names[code]?.replace("others", "…") ?? "";
          this.write(number, [inner + depth / 2, start + length / 2], axis, "center");
        }
      }
      if (!titled) continue;
      pen.fillStyle = "#888"; // the title goes before a strip of columns, and after one of rows
      const title = this.fitted(strip.title, this.rooms[1 - axis] + 8);
      this.write(title, [inner + depth / 2, axis ? -4 : items.length + 4], outward, "right");
    }
  }

  /**
   * Writes small text, turned by some quarters.
   * @type {(text: string, point: Point, quarters: number, align: CanvasTextAlign) => void}
   */
  write(text, [x, y], quarters, align) {
    const { pen } = this;
    pen.save();
    pen.translate(x, y);
    pen.rotate((quarters * Math.PI) / 2);
    pen.textAlign = align;
    pen.font = pen.font.replace("11", "9");
    pen.fillText(text, 0, 0.5, align === "center" ? STRIP - 1 : undefined);
    pen.restore();
  }

  /** @type {(axis: number, named: {item: number, pixel: number, text: string}[]) => void} */
  paintLabels(axis, named) {
    const { pen } = this;
    const { mask, chosen } = this.viewer.scene.sides[axis];
    const edge = axis ? -this.size[0] - 1 : -2 * STRIP - 3;
    pen.fillStyle = this.ink;
    pen.textAlign = "right";
    const unchosen = chosen.length ? 0.4 : 0.8;
    for (const { item, pixel, text } of named) {
      pen.globalAlpha = mask[item] ? 1 : unchosen;
      pen.fillRect(edge - 3, Math.floor(pixel), 3, 1);
      pen.fillText(text, edge - 6, pixel);
    }
  }

  /**
   * The items in view, each with the pixel at its middle: the chosen ones, and one for each pixel.
   * @param {number} axis
   */
  inView(axis) {
    const { order, mask } = this.viewer.scene.sides[axis];
    const size = this.size[axis];
    const low = this.ranges[axis].low * order.length;
    const span = this.ranges[axis].span * order.length;
    /** @param {number} place */
    const mark = (place) => ({ item: order[place], pixel: ((place + 0.5 - low) * size) / span });
    const chosen = [];
    for (let place = Math.floor(low); place < low + span; place++) {
      if (mask[order[place]]) chosen.push(mark(place));
    }
    const each = Array.from({ length: size }, (_, pixel) =>
      mark(Math.min(Math.floor(low + ((pixel + 0.5) * span) / size), order.length - 1)),
    );
    return { chosen, each, crowded: span * LINE > size };
  }

  /**
   * The item for each pixel. A chosen item always gets one, and three if there are few.
   * @param {number} axis
   */
  assign(axis) {
    const { chosen, each } = this.inView(axis);
    const items = Int32Array.from(each, ({ item }) => item);
    if (chosen.length > items.length) return items;
    for (const step of chosen.length < items.length / 8 ? [-1, 1, 0] : [0]) {
      for (const { item, pixel } of chosen) items[Math.floor(pixel) + step] = item;
    }
    return items;
  }

  /**
   * The labels that have room, the chosen ones first.
   * @param {number} axis
   */
  named(axis) {
    const { labels, mask } = this.viewer.scene.sides[axis];
    const { chosen, each, crowded } = this.inView(axis);
    /** @type {typeof each} */
    const marks = [];
    for (const { item, pixel } of [...chosen, ...each]) {
      const room = crowded && !mask[item] ? 20 : LINE;
      const shown = (pixel > 5 || mask[item]) && this.items[axis][Math.floor(pixel)] === item;
      if (shown && marks.every((other) => Math.abs(other.pixel - pixel) >= room)) {
        marks.push({ item, pixel });
      }
    }
    const peers = marks.map(({ item }) => labels[item]);
    return marks.map((mark, k) => ({
      ...mark,
      text: this.fitted(peers[k], this.rooms[axis], peers),
    }));
  }
}
