// The viewer follows a `model` of settings: the widget's in a notebook, a plain one in a page.
const AXES = ["row", "column"];
const PLANES = [["layout", "layout"], ...["1, 2", "1, 3", "2, 3"].map((pair) => [pair, `diffusion ${pair}`])];
const HELP = "Draw around dots, or click a legend, to see what sets a group apart. Click one for its " +
  "neighbors. Zoom with the wheel (with Ctrl in a notebook), and pan a map with Shift.";

async function unpack(text) {
  const jobs = [], part = JSON.parse(text, function (key, value) {
    if (typeof value?.array === "string") jobs.push((async () => {
      const letters = atob(value.data), bytes = new Uint8Array(letters.length);
      for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
      const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
      this[key] = new globalThis[value.array](await new Response(stream).arrayBuffer());
    })());
    return value;
  });
  await Promise.all(jobs);
  return part;
}

class Viewer {
  constructor(model, parent, live) {
    const root = parent.appendChild(make("div", { className: "cx cx-empty", innerHTML: MARKUP, viewer: this }));
    Object.assign(this, { model, root, live, kept: {}, find: (selector) => root.querySelector(selector) });
    parent.style.containerType = "inline-size";
    const [heat, ...boxes] = root.querySelectorAll(".cx-plot");
    this.heatmap = new Heatmap(heat, this);
    this.dots = boxes.map((box, axis) => Object.assign(new Dots(box, this), { axis }));
    this.find("[name=search]").oninput = ({ target }) => this.set({ search: target.value, picked: [[], []] });
    this.find("[name=clear]").onclick = () => this.pick([[], []]);
    root.onkeydown = (event) => {
      if (!event.ctrlKey && !event.metaKey) event.stopPropagation(); // or JupyterLab takes the key
      if (event.key === "Escape") this.pick([[], []]);
    };
    root.ontransitionend = () => this.later(); // the theme has changed
    new ResizeObserver(() => this.later()).observe(heat);
    model.on("change", () => this.later());
    this.later();
  }

  set(settings) {
    for (const [name, value] of Object.entries(settings)) this.model.set(name, value);
    this.model.save_changes();
  }
  pick(picked) { this.set({ picked, search: "" }); }
  pickOn(axis, items) { this.pick(this.chosen.with(axis, items)); }
  later() { this.frame ??= requestAnimationFrame(() => { this.frame = null; this.update(); }); }

  // Runs `make` only when its inputs differ from last time's.
  memo(name, inputs, make) {
    if (!inputs.every((input, i) => input === this.kept[name]?.inputs[i])) this.kept[name] = { inputs, value: make() };
    return this.kept[name].value;
  }

  // Ties a menu or a slider to a setting. `options` are [value, text] pairs.
  control(name, options, value = this.model.get(name), also = {}) {
    const input = this.find(`[name=${name}]`), slider = input.type === "range";
    let index = options.findIndex(([each]) => String(each) === String(value));
    if (index < 0) {
      options = [...options, [value, String(value)]].sort((a, b) => slider && a[0] - b[0]);
      index = options.findIndex(([each]) => each === value);
    }
    if (slider) {
      Object.assign(input, { max: options.length - 1, value: index, disabled: options.length < 2 });
      input.nextElementSibling.value = input.ariaValueText = options[index][1];
    } else {
      this.memo(name, [JSON.stringify(options)], () => input.replaceChildren(...options.map(([, text]) => new Option(text))));
      input.selectedIndex = index;
    }
    input.oninput = () => this.set({ [name]: options[slider ? input.value : input.selectedIndex][0], ...also });
    return value;
  }

  async update() {
    const get = (name) => this.model.get(name), texts = [get("table"), get("maps")];
    const [table, views] = await Promise.all(texts.map((text, i) => this.memo(`part ${i}`, [text], () => text && unpack(text))));
    if (texts[0] !== get("table") || texts[1] !== get("maps")) return;
    this.root.classList.toggle("cx-empty", !table);
    if (!(this.table = table)) return;
    const alphas = this.live ? Array.from({ length: 17 }, (_, i) => i / 4 - 2) : views.map(({ alpha }) => alpha).sort((a, b) => a - b);
    const alpha = this.control("alpha", alphas.map((each) => [each, String(each)])), plane = this.control("plane", PLANES);
    const maps = (this.maps = views.find((view) => view.alpha === alpha) ?? views[0]);
    const levels = table.sides.map(({ levels, gammas, first }, axis, _, name = `${AXES[axis]}_level`) =>
      this.control(name, levels.map((l) => [l, short(gammas[l])]), levels.includes(get(name)) ? get(name) : first));
    this.scale = table.scales[levels];
    this.memo("shape", table.sides.map(({ labels }) => labels.length), () => this.heatmap.reset());
    this.memo("views", [plane, table], () => this.dots.forEach((dots) => dots.reset()));
    this.memo("chosen", [table, get("search"), get("picked")], () => this.choose(get("search"), get("picked")));
    this.strips = AXES.map((name, axis) => {
      const { notes, usual } = table.sides[axis], cuts = maps.sides[axis].clusters, color = `${name}_color`;
      const counts = ["auto", ...Object.keys(cuts).map(Number).filter(Boolean)].map((n) => [n, n]);
      const cluster = cuts[this.control(`${name}_clusters`, [...counts, ...(cuts.null ? [[null, "fused"]] : [])], undefined, { [color]: "cluster" })];
      const keys = new Map([["cluster", cluster], ["fused at γ", this.scale.fused[axis]], ...Object.entries(notes)]);
      const key = keys.get(this.control(color, [...keys.keys()].map((each) => [each, each]), keys.has(get(color)) ? get(color) : usual));
      this.memo(`${name} legend`, [key], () => this.find(`.cx-${name}s .cx-legend`).replaceChildren(this.legend(key, axis)));
      this.dots[axis].draw(maps.sides[axis], plane, key, this.chosen[axis]);
      return [cluster, key];
    });
    this.memo("key", [table], () => this.find(".cx-key").replaceChildren(this.legend({ palette: table.ramp, limits: table.limits }),
      table.units ? "sd" : "", make("i", { style: `background: ${table.ramp.at(-1)}` }), "missing"));
    this.heatmap.draw(table, maps, this.scale, this.chosen, ...this.strips.flat());
    this.memo("answers", [this.chosen, maps, get("facts")], () => {
      const answers = [0, 1].filter((axis) => this.chosen[axis].length).map((axis) => answer(this, axis));
      const lines = get("search").trim() ? [`No label contains “${get("search")}”.`] : [...get("facts"), HELP];
      this.find("aside").replaceChildren(...(answers.length ? answers : lines.map((line) => make("p", {}, line))));
    });
  }

  choose(search, picked, text = search.trim().toLowerCase()) {
    this.chosen = this.table.sides.map(({ labels }, axis) =>
      text ? [...labels.keys()].filter((i) => labels[i].toLowerCase().includes(text)) : picked[axis].filter((i) => i < labels.length));
    this.masks = this.table.sides.map(({ labels }) => new Uint8Array(labels.length));
    this.chosen.forEach((items, axis) => items.forEach((i) => (this.masks[axis][i] = 1)));
    this.find("[name=clear]").disabled = !text && !this.chosen.some((items) => items.length);
    if (this.find("[name=search]").value !== search) this.find("[name=search]").value = search;
  }

  legend({ title, codes, palette, names, limits }, axis) {
    const swatch = (background, className = "") => make("i", { className, style: `background: ${background}` });
    const entry = (name, code) => make("button", { title: name, ariaLabel: name, onclick: () => this.pickOn(axis, [...codes.keys()].filter((i) => codes[i] === code)) }, swatch(palette[code]), ...squeezable(name));
    const ramp = () => [make("span", {}, short(limits[0]), swatch(`linear-gradient(to right, ${palette.slice(0, -1)})`, "cx-ramp"), short(limits[1]))];
    return make("div", {}, ...(title ? [make("small", {}, title)] : []), ...(limits.length ? ramp() : names.map(entry)));
  }

  about(axis, i) {
    const { labels, notes } = this.table.sides[axis], { names, codes } = this.strips[axis][0];
    const known = [["cluster", names[codes[i]]], ...Object.entries(notes).map(([name, { texts }]) => [name, texts[i]])];
    return [labels[i], ...known.filter(([, text]) => text).slice(0, 12).map((pair) => pair.join(": "))];
  }

  // Shows the tooltip, whole, inside the viewer.
  tell(lines, event) {
    const tip = this.find(".cx-tip"), box = this.root.getBoundingClientRect();
    if ((tip.hidden = !lines)) return;
    tip.textContent = lines.map((line) => (line.length > 120 ? `${line.slice(0, 120)}…` : line)).join("\n");
    const place = (x, size, room) => `${Math.max(x + 14 + size > room ? x - 10 - size : x + 14, 0)}px`;
    tip.style.left = place(event.clientX - box.x, tip.offsetWidth, box.width);
    tip.style.top = place(event.clientY - box.y, tip.offsetHeight, box.height);
  }
}
