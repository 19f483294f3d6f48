// What the tooltip and the panel say of a cell, of an item and of a group.
const MOST_LINES = 12;

/** @type {(scene: Scene, i: number, j: number, smoothed: boolean) => string[]} */
function aboutCell({ table, scale, sides: [rows, columns] }, i, j, smoothed) {
  const cell = i * columns.labels.length + j;
  const value = Number.isNaN(table.values[cell]) ? "missing" : table.values[cell];
  const lines = [`row: ${rows.labels[i]}`, `column: ${columns.labels[j]}`, `value: ${value}`];
  if (table.unused[cell] === HIDDEN) lines.push("hidden from the method by missing +");
  if (table.unused[cell] === DISTRUSTED) lines.push("too far out to trust, so fitted as a gap");
  const shade = scale.shades[cell];
  if (smoothed && shade < 255) {
    const [low, high] = table.limits;
    const sign = { 0: "≤", 254: "≥" }[shade] ?? "≈";
    const amount = short(low + (shade / 254) * (high - low), (high - low) / 10);
    lines.push(`smoothed ${sign} ${amount}${table.units && " (rescaled)"}`);
  }
  return lines;
}

/** @type {(side: Side, i: number) => string[]} */
function aboutItem({ labels, notes, cut, thin }, i) {
  const own = Object.entries(notes).map(([name, { texts }]) => [name, texts[i]]);
  const known = [["cluster", cut.names[cut.codes[i]]], ...own].filter(([, text]) => text);
  const lines = known.slice(0, MOST_LINES).map((pair) => pair.join(": "));
  return [labels[i], ...lines, ...(thin[i] ? ["thinly observed, so its place is rough"] : [])];
}

/** @type {(side: Side, i: number) => {item: number, distance: number}[]} */
function neighborsOf({ neighbors, distances, labels }, i) {
  const k = neighbors.length / labels.length;
  return [...neighbors.subarray(k * i, k * i + k)]
    .map((item, nth) => ({ item, distance: distances[k * i + nth] }))
    .filter(({ item }) => item >= 0);
}

/**
 * The model's `row_profiles`, for a selection that only the browser knows. Python sends the totals.
 * @param {Scene} scene
 * @param {number} axis
 */
function profile({ table: { values, unused }, sides }, axis) {
  const { chosen } = sides[axis];
  const { counts, means, spreads } = sides[1 - axis];
  const p = sides[1].labels.length;
  const seen = new Float64Array(means.length);
  const sums = new Float64Array(means.length);
  /** @type {(item: number, cell: number) => void} */
  function add(item, cell) {
    if (unused[cell] || Number.isNaN(values[cell])) return;
    seen[item]++;
    sums[item] += values[cell] - means[item];
  }
  // Either way, the inner loop runs along a row, which is how the values lie in memory.
  if (axis) for (let i = 0; i < means.length; i++) for (const j of chosen) add(i, i * p + j);
  else for (const i of chosen) for (let j = 0; j < p; j++) add(j, i * p + j);
  const lines = Array.from(means, (mean, item) => {
    const rest = counts[item] - seen[item];
    const fewer = Math.min(seen[item], rest);
    const inside = mean + sums[item] / seen[item];
    const outside = mean - sums[item] / rest;
    const effect = ((inside - outside) / spreads[item]) * Math.sqrt(fewer / (fewer + 3));
    return { item, inside, outside, effect };
  });
  return lines
    .filter(({ effect }) => Number.isFinite(effect))
    .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
}

/**
 * How many cells of these rows, or columns, are too far out to trust.
 * @type {(scene: Scene, axis: number, items: number[]) => number}
 */
function distrustedIn({ table: { unused }, sides }, axis, items) {
  const p = sides[1].labels.length;
  let count = 0;
  for (const item of items) {
    for (let other = 0; other < sides[1 - axis].labels.length; other++) {
      if (unused[axis ? other * p + item : item * p + other] === DISTRUSTED) count++;
    }
  }
  return count;
}

/**
 * What is near the one chosen item of an axis, or what sets several apart.
 * @type {(viewer: Viewer, axis: number) => Node[]}
 */
function answer(viewer, axis) {
  const { scene } = viewer;
  const { chosen, labels, typical } = scene.sides[axis];
  const [own, other] = [AXES[axis], AXES[1 - axis]];
  /** @type {(on: number, item: number, ...cells: string[]) => HTMLElement} */
  function line(on, item, ...cells) {
    const link = labelButton(scene.sides[on].labels[item], () => viewer.pickOn(on, [item]));
    return make("tr", {}, ...[link, ...cells].map((cell) => make("td", {}, cell)));
  }
  /** @type {(title: string, heads: string[], lines: Node[], whyNone: string) => Node[]} */
  function listing(title, heads, lines, whyNone) {
    const head = make("tr", {}, ...heads.map((text) => make("th", {}, text)));
    const body = lines.length ? make("table", {}, head, ...lines) : make("p", {}, whyNone);
    return [make("b", {}, title), body];
  }
  if (!chosen.length) return [];
  if (chosen.length === 1) {
    const near = neighborsOf(scene.sides[axis], chosen[0]);
    const parts = listing(
      labels[chosen[0]],
      [`nearest ${own}s`, "distance"],
      near.map(({ item, distance }) => line(axis, item, short(distance))),
      `Nothing is observed in this ${own}, so it has no place, no cluster and no neighbors.`,
    );
    const usually = make("p", {}, `Neighbors are usually ${short(typical)} apart.`);
    return near.length ? [...parts, usually] : parts;
  }
  const strongest = profile(scene, axis).slice(0, MOST_LINES);
  const lines = strongest.map(({ item, inside, outside, effect }) => {
    // A difference under a tenth of the spread tells nothing, and earns no more digits.
    const telling = Math.max(Math.abs(inside - outside), scene.sides[1 - axis].spreads[item] / 10);
    const means = [inside, outside].map((mean) => short(mean, telling));
    const row = line(1 - axis, item, ...means, effect.toFixed(2));
    row.style.setProperty("--length", `${Math.min(Math.abs(effect) * 35, 100)}%`);
    row.style.setProperty("--tint", effect > 0 ? "#d55e0033" : "#0072b233");
    return row;
  });
  const parts = listing(
    `What sets these ${counted(chosen.length, own)} apart`,
    [other, "these", "others", "effect"],
    lines,
    `Nothing can be compared: no ${other} that varies is observed in these and in other ${own}s.`,
  );
  const listed = strongest.map(({ item }) => item);
  const far = distrustedIn(scene, 1 - axis, listed);
  const note = `These means leave out ${counted(far, "value")} too far out to trust.`;
  return far ? [...parts, make("p", {}, note)] : parts;
}
