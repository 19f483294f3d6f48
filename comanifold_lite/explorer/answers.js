// The panel that says what is near one item, or what sets a group apart.

// The model's `row_profiles`, for a selection that only the browser knows. Python sends the totals.
function profile({ values, absurd, sides }, axis, chosen) {
  const { counts, means, spreads } = sides[1 - axis], p = sides[1].labels.length;
  const [seen, sums] = [0, 1].map(() => new Float64Array(means.length));
  if (absurd.length) values = values.slice();
  for (const cell of absurd) values[cell] = NaN;
  const add = (j, x) => { if (!Number.isNaN(x)) { seen[j]++; sums[j] += x - means[j]; } };
  if (axis) for (let i = 0; i < means.length; i++) for (let k = 0; k < chosen.length; k++) add(i, values[i * p + chosen[k]]);
  else for (let k = 0; k < chosen.length; k++) for (let j = 0; j < p; j++) add(j, values[chosen[k] * p + j]);
  return Array.from(means, (mean, item) => {
    const rest = counts[item] - seen[item], m = Math.min(seen[item], rest);
    const inside = mean + sums[item] / seen[item], outside = mean - sums[item] / rest;
    return { item, inside, outside, effect: ((inside - outside) / spreads[item]) * Math.sqrt(m / (m + 3)) };
  }).filter(({ effect }) => Number.isFinite(effect)).sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
}

function answer(viewer, axis) {
  const { table, maps } = viewer, chosen = viewer.chosen[axis], labels = table.sides[axis].labels;
  const line = (on, i, ...cells) => {
    const text = table.sides[on].labels[i], link = make("button", { title: text, ariaLabel: text, onclick: () => viewer.pickOn(on, [i]) }, ...squeezable(text));
    return make("tr", {}, ...[link, ...cells].map((cell) => make("td", {}, cell)));
  };
  const listing = (title, heads, lines) => make("div", { className: `cx-answer cx-about-${AXES[axis]}s` }, make("b", {}, title),
    lines.length ? make("table", {}, make("tr", {}, ...heads.map((head) => make("th", {}, head))), ...lines) : make("p", {}, reason));
  const reason = chosen.length === 1 ? `Nothing is observed in this ${AXES[axis]}, so it has no place on the map, no cluster and no neighbors.`
    : `Nothing can be compared: no ${AXES[1 - axis]} that varies is observed both in these ${AXES[axis]}s and in others.`;
  if (chosen.length === 1) {
    const { neighbors, distances, typical } = maps.sides[axis], k = neighbors.length / labels.length;
    const places = Array.from({ length: k }, (_, i) => k * chosen[0] + i).filter((i) => neighbors[i] >= 0);
    return listing(labels[chosen[0]], [`nearest ${AXES[axis]}s`, `distance (usually ${short(typical)})`], places.map((i) => line(axis, neighbors[i], short(distances[i]))));
  }
  const lines = profile(table, axis, chosen).slice(0, 12).map(({ item, inside, outside, effect }) => {
    const row = line(1 - axis, item, short(inside), short(outside), effect.toFixed(2));
    row.style.cssText = `--length: ${Math.min(Math.abs(effect) * 35, 100)}%; --tint: ${effect > 0 ? "#d55e0033" : "#0072b233"}`;
    return row;
  });
  return listing(`What sets these ${chosen.length.toLocaleString("en")} ${AXES[axis]}s apart`, [AXES[1 - axis], "these", "others", "effect"], lines);
}
