// The table beside its smoothed copy. `this.at[axis][pixel]` is the item that a pixel shows, and
// painting, hovering and clicking all read it, so they agree however many items share a pixel.
const STRIP = 10, GUTTER = 10;
const rgba = (hex) => new Uint32Array(Uint8Array.from(`${hex}ff`.match(/\w\w/g), (h) => parseInt(h, 16)).buffer)[0];

class Heatmap extends Surface {
  reset() { this.ranges = [[0, 1], [0, 1]]; } // the start and the length on show, as shares
  middle() { return [this.start[1] + this.size[1] / 2, this.start[0] + this.size[0] / 2]; }

  // The pixel along each axis, and whether it is in the smoothed copy.
  locate([x, y]) {
    const second = x >= this.start[1] + this.size[1] + GUTTER;
    x -= second * (this.size[1] + GUTTER);
    return [Math.floor(y - this.start[0]), Math.floor(x - this.start[1]), second];
  }

  zoom(point, factor) { // over the labels of one axis, only that axis zooms
    const pixels = this.locate(point);
    this.ranges = this.ranges.map(([low, span], axis) => {
      const share = pixels[axis] / this.size[axis], least = this.size[axis] / 24 / this.viewer.table.sides[axis].labels.length;
      const next = share < 0 || share > 1 ? span : clamp(span / factor, least, 1);
      return [clamp(low + share * (span - next), 0, 1 - next), next];
    });
  }

  pan(step) {
    this.ranges.forEach((range, axis) => {
      range[0] = clamp(range[0] - (step[1 - axis] / this.size[axis]) * range[1], 0, 1 - range[1]);
    });
  }

  about(point) {
    const [y, x, second] = this.locate(point), i = this.at[0][y], j = this.at[1][x], { viewer } = this;
    if (i === undefined || j === undefined) return (i ?? j) === undefined ? null : viewer.about(+(i === undefined), i ?? j);
    const { values, sides, limits: [low, high], units } = viewer.table, cell = i * sides[1].labels.length + j;
    const lines = [`row: ${sides[0].labels[i]}`, `column: ${sides[1].labels[j]}`];
    lines.push(`value: ${Number.isNaN(values[cell]) ? "missing" : values[cell]}`);
    const shade = viewer.scale.shades[cell], sign = { 0: "≤", 254: "≥" }[shade] ?? "≈";
    if (second && shade < 255) lines.push(`smoothed ${sign} ${short(low + (shade / 254) * (high - low))}${units ? " sd" : ""}`);
    return lines;
  }

  click(point) { // a second click lets go
    const pixels = this.locate(point), picked = this.at.map((at, axis) => (pixels[axis] in at ? [at[pixels[axis]]] : []));
    this.viewer.pick(JSON.stringify(picked) === JSON.stringify(this.viewer.chosen) ? [[], []] : picked);
  }

  paint(table, maps, scale, chosen, ...strips) {
    const { pen } = this, { masks } = this.viewer;
    const rooms = table.sides.map(({ labels }, axis) => Math.ceil(clamp(
      Math.max(...[...labels.slice(0, 200), labels.at(-1)].map((text) => pen.measureText(text).width)), 36, axis ? 80 : this.width / 6)));
    this.start = [2 * STRIP + 2, rooms[0] + 2 * STRIP + 10];
    this.size = [this.height - this.start[0] - rooms[1] - 8, (this.width - this.start[1] - GUTTER) >> 1].map((n) => Math.max(n, 1));
    const [height, width] = this.size, lefts = [this.start[1], this.start[1] + width + GUTTER];
    this.box.parentNode.style.setProperty("--split", `${lefts[1]}px`);
    const marks = [0, 1].map((axis) => this.assign(axis, maps.sides[axis].order, chosen[axis]));
    const [rows, columns] = (this.at = marks.map(([at]) => at));
    const image = new ImageData(width, height), pixels = new Uint32Array(image.data.buffer), sheet = new OffscreenCanvas(width, height);
    const ramp = Uint32Array.from(table.ramp, rgba), p = table.sides[1].labels.length, all = !chosen[0].length && !chosen[1].length;
    pen.imageSmoothingEnabled = false;
    [table.shades, scale.shades].forEach((shades, panel) => {
      for (let y = 0, k = 0; y < height; y++) {
        const start = rows[y] * p, lit = all || masks[0][rows[y]], across = masks[1];
        for (let x = 0; x < width; x++) pixels[k++] = ramp[shades[start + columns[x]]] & (lit || across[columns[x]] ? -1 : 0x38ffffff);
      }
      sheet.getContext("2d").putImageData(image, 0, 0);
      pen.drawImage(sheet, lefts[panel], this.start[0]);
    });
    // The columns' strips and labels are the rows', turned a quarter.
    for (const [axis, x, y, side] of [[0, lefts[0], this.start[0], -1], ...lefts.map((left) => [1, left, this.start[0], 1])]) {
      pen.save();
      pen.translate(x, y);
      pen.rotate((-axis * Math.PI) / 2);
      [...new Set(strips.slice(2 * axis, 2 * axis + 2))].forEach(({ title, codes, palette, names }, k, { length }) => {
        pen.save(); // the title goes before a strip of columns, and after a strip of rows
        pen.translate(side * (k + 0.6) * STRIP, axis ? -4 : height + 4);
        pen.rotate((side * Math.PI) / 2);
        Object.assign(pen, { fillStyle: "#888", textAlign: "right", font: pen.font.replace("11", "10") });
        if (x === lefts[0]) pen.fillText(this.fitted(title, rooms[1 - axis] + 8), 0, 0);
        pen.restore();
        const at = this.at[axis], starts = [...at.keys()].filter((pixel) => !pixel || codes[at[pixel]] !== codes[at[pixel - 1]]);
        starts.forEach((start, run) => { // only the last strip, which is the dots', has colors
          const code = codes[at[start]], span = (starts[run + 1] ?? at.length) - start;
          pen.fillStyle = k < length - 1 && code in names ? table.grays[run % 2] : palette[code];
          pen.fillRect(side * (2 + k * STRIP), start, side * (STRIP - 1), span);
          if (k || span < 9) return;
          pen.save(); // clusters bear their numbers
          pen.translate(side * (1.5 + STRIP / 2), start + span / 2);
          pen.rotate((axis * Math.PI) / 2);
          Object.assign(pen, { fillStyle: "#fff", textAlign: "center", font: pen.font.replace("11", "9") });
          pen.fillText(names[code]?.replace("others", "…") ?? "", 0, 0.5, STRIP - 1);
          pen.restore();
        });
      });
      const edge = axis ? -height - 1 : -2 * STRIP - 3, { labels } = table.sides[axis], peers = marks[axis][1].map(([i]) => labels[i]);
      Object.assign(pen, { fillStyle: this.ink, textAlign: "right" });
      for (const [i, pixel] of marks[axis][1]) {
        pen.globalAlpha = masks[axis][i] ? 1 : chosen[axis].length ? 0.4 : 0.8;
        pen.fillRect(edge - 3, Math.floor(pixel), 3, 1);
        pen.fillText(this.fitted(labels[i], rooms[axis], peers), edge - 6, pixel);
      }
      pen.restore();
    }
  }

  // The item for each pixel, and the [item, pixel] pairs that have room for a label.
  assign(axis, order, chosen) {
    const size = this.size[axis], [low, span] = this.ranges[axis].map((share) => share * order.length);
    const place = (pixel) => Math.min(Math.floor(low + ((pixel + 0.5) * span) / size), order.length - 1);
    const at = Int32Array.from({ length: size }, (_, pixel) => order[place(pixel)]);
    const middle = (k) => [order[k], ((k + 0.5 - low) * size) / span], mask = this.viewer.masks[axis], wanted = [], named = [];
    for (let k = Math.floor(low); k < low + span; k++) if (mask[order[k]]) wanted.push(middle(k));
    if (wanted.length <= size) { // a chosen item always gets a pixel, and three if there are few
      for (const step of wanted.length < size / 8 ? [-1, 1, 0] : [0]) for (const [i, pixel] of wanted) at[Math.floor(pixel) + step] = i;
    }
    for (const [i, pixel] of [...wanted, ...Array.from(at, (_, pixel) => middle(place(pixel)))]) {
      const room = span * 11 > size && !mask[i] ? 20 : 11;
      if ((pixel > 5 || mask[i]) && at[Math.floor(pixel)] === i && named.every(([, other]) => Math.abs(other - pixel) >= room)) named.push([i, pixel]);
    }
    return [at, named];
  }
}
