// What the colors mean.

/** @type {(background: string, className?: string) => HTMLElement} */
const swatch = (background, className = "") =>
  make("i", { className, style: `background: ${background}` });

/** @type {(palette: string[], limits: number[]) => HTMLElement} */
function colorBar(palette, [low, high]) {
  const bar = swatch(`linear-gradient(to right, ${palette.slice(0, -1)})`, "cx-ramp");
  return make("span", {}, short(low, high - low), bar, short(high, high - low));
}

/** @param {Table} table */
function tableLegend({ ramp, limits, units }) {
  const gap = make("span", {}, swatch(ramp[ramp.length - 1]), "missing");
  return [colorBar(ramp, limits), gap, make("small", {}, units)];
}

/**
 * The legend of a map. A click on an entry picks its items.
 * @param {Side} side
 * @param {(items: number[]) => void} pick
 */
function mapLegend({ key, thin, points }, pick) {
  const { codes, palette, names, limits } = key;
  /** @type {(name: string, mark: HTMLElement, belongs: (i: number) => boolean) => Node[]} */
  function entry(name, mark, belongs) {
    if (!codes.some((_, i) => belongs(i) && !Number.isNaN(points[0][i]))) return [];
    const button = labelButton(name, () => pick([...codes.keys()].filter(belongs)));
    button.prepend(mark);
    return [button];
  }
  const gray = palette.length - 1;
  return [
    ...(limits.length ? [colorBar(palette, limits)] : []),
    ...names.flatMap((name, code) => entry(name, swatch(palette[code]), (i) => codes[i] === code)),
    ...entry("no value", swatch(palette[gray]), (i) => codes[i] === gray),
    ...entry("thinly observed", swatch("none", "cx-hollow"), (i) => thin[i] > 0),
  ];
}
