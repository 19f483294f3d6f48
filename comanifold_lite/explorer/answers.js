// The panel that says what is near one item, or what sets a group apart.

// The same table as the model's `row_profiles`, for a selection that only the browser knows.
function profile({ values, sides }, axis, mask) {
  const p = sides[1].labels.length, sums = sides[1 - axis].labels.map(() => ({ n: [0, 0], sum: [0, 0], squares: 0 }));
  for (let i = 0, k = 0; k < values.length; i++) for (let j = 0; j < p; j++, k++) {
    if (Number.isNaN(values[k])) continue;
    const each = sums[axis ? i : j], group = mask[axis ? j : i], x = values[k] - (each.origin ??= values[k]);
    each.n[group]++, (each.sum[group] += x), (each.squares += x * x);
  }
  return sums.map(({ n, sum, squares, origin }, item) => {
    const [outside, inside] = [0, 1].map((group) => origin + sum[group] / n[group]), m = Math.min(...n), all = n[0] + n[1];
    const sd = Math.sqrt(squares / all - ((sum[0] + sum[1]) / all) ** 2);
    return { item, inside, outside, effect: ((inside - outside) / sd) * Math.sqrt(m / (m + 3)) };
  }).filter(({ effect }) => effect).sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
}

function answer(viewer, axis) {
  const { table, maps } = viewer, chosen = viewer.chosen[axis], labels = table.sides[axis].labels;
  const line = (on, i, ...cells) => {
    const text = table.sides[on].labels[i], link = make("button", { title: text, onclick: () => viewer.pickOn(on, [i]) }, text);
    return make("tr", {}, ...[link, ...cells].map((cell) => make("td", {}, cell)));
  };
  const listing = (title, heads, lines) => make("div", { className: `cx-answer cx-about-${AXES[axis]}s` }, make("b", {}, title),
    make("table", {}, make("tr", {}, ...heads.map((head) => make("th", {}, head))), ...lines));
  if (chosen.length === 1) {
    const { neighbors, distances } = maps.sides[axis], k = neighbors.length / labels.length;
    const places = Array.from({ length: k }, (_, i) => k * chosen[0] + i).filter((i) => neighbors[i] >= 0);
    return listing(labels[chosen[0]], [`nearest ${AXES[axis]}s`, "distance"], places.map((i) => line(axis, neighbors[i], short(distances[i]))));
  }
  const lines = profile(table, axis, viewer.masks[axis]).slice(0, 12).map(({ item, inside, outside, effect }) => {
    const row = line(1 - axis, item, short(inside), short(outside), effect.toFixed(1));
    row.style.cssText = `--length: ${Math.min(Math.abs(effect) * 35, 100)}%; --tint: ${effect > 0 ? "#d55e0033" : "#0072b233"}`;
    return row;
  });
  return listing(`What sets these ${chosen.length.toLocaleString("en")} ${AXES[axis]}s apart`, [AXES[1 - axis], "these", "others", "effect"], lines);
}
