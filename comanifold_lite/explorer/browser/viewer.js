const PLANES = ["layout", "1, 2", "1, 3", "2, 3"];
const ALPHAS = Array.from({ length: 9 }, (_, i) => i / 4 - 1);
const HELP = {
  mouse:
    "Draw around dots, or click a legend, to see what sets a group apart. Click one dot for its " +
    "neighbors. Zoom with the wheel (with Ctrl in a notebook), and pan a map with Shift.",
  touch:
    "Tap a cell for its value, or a dot for its neighbors. To see what sets a group apart, tap a " +
    "legend, or draw around its dots, starting sideways. Two fingers zoom and pan.",
};

/**
 * The items whose label is the text, or else those whose label contains it. As in app.py.
 * @type {(table: Table, text: string) => Picked}
 */
function matches({ sides }, text) {
  const lower = sides.map(({ labels }) => labels.map((label) => label.trim().toLowerCase()));
  const exact = lower.some((labels) => labels.includes(text));
  return lower.map((labels) =>
    [...labels.keys()].filter((i) => (exact ? labels[i] === text : labels[i].includes(text))),
  );
}

/** Keeps the controls, the heatmaps, the two maps and the panel in step with the settings. */
class Viewer {
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Map<string, {inputs: unknown[], value: unknown}>} */
  kept = new Map();
  /** @type {Picked} */
  chosen = [[], []];
  /** The last selection that was made one axis at a time, as JSON. */
  built = "";
  /** The α of the maps on show, which may lag behind the slider. */
  alpha = Number.NaN;
  waiting = false;

  /**
   * @param {Store} store
   * @param {HTMLElement} parent
   * @param {boolean} live Whether it is in a notebook.
   */
  constructor(store, parent, live) {
    this.store = store;
    this.live = live;
    /** Whether there is a kernel to make the maps at another α. */
    this.remakes = live;
    this.root = make("div", { className: "cx cx-empty", innerHTML: MARKUP });
    parent.style.containerType = "inline-size";
    parent.append(Object.assign(this.root, { viewer: this }));
    this.heatmap = new Heatmap(this.find(".cx-heat .cx-plot"), this);
    this.dots = AXES.map((name, axis) => new Dots(this.find(`.cx-${name}s .cx-plot`), this, axis));
    const search = this.input("search");
    search.oninput = () => store.set({ search: search.value, picked: [[], []] });
    this.input("clear").onclick = () => this.pick([[], []]);
    this.root.onkeydown = (event) => {
      if (!event.ctrlKey && !event.metaKey) event.stopPropagation(); // or JupyterLab takes the key
      if (event.key === "Escape") this.pick([[], []]);
    };
    this.root.onpointerdown = () => this.tell();
    this.root.ontransitionend = () => this.later(); // the theme has changed
    const observer = new ResizeObserver(() => this.later());
    for (const { box } of [this.heatmap, ...this.dots]) observer.observe(box);
    this.later();
  }

  get scene() {
    if (!this.#scene) throw Error("There is no table yet.");
    return this.#scene;
  }

  /** @param {string} selector */
  find(selector) {
    return /** @type {HTMLElement} */ (this.root.querySelector(selector));
  }

  /** @param {string} name */
  input(name) {
    return /** @type {HTMLInputElement} */ (this.find(`[name=${name}]`));
  }

  /** @param {Picked} picked */
  pick(picked) {
    this.store.set({ picked, search: "" });
  }

  /**
   * Picks on one axis. The other keeps its items only if they were picked in the same way.
   * @type {(axis: number, items: number[]) => void}
   */
  pickOn(axis, items) {
    const before = JSON.stringify(this.chosen) === this.built ? this.chosen : [[], []];
    const picked = before.with(axis, items);
    this.built = JSON.stringify(picked);
    this.pick(picked);
  }

  /** Asks for one update, at the next frame. */
  later() {
    if (this.waiting) return;
    this.waiting = true;
    requestAnimationFrame(() => {
      this.waiting = false;
      this.update();
    });
  }

  /**
   * Runs `compute` only when its inputs differ from last time's.
   * @template T
   * @param {string} name
   * @param {unknown[]} inputs
   * @param {() => T} compute
   */
  memo(name, inputs, compute) {
    const last = this.kept.get(name);
    if (last && inputs.every((input, i) => input === last.inputs[i])) {
      return /** @type {T} */ (last.value);
    }
    const value = compute();
    this.kept.set(name, { inputs, value });
    return value;
  }

  /**
   * Ties a menu or a slider to a setting, and returns the value that it shows.
   * @template T
   * @param {keyof Settings} name
   * @param {T[]} offered
   * @param {T} value
   * @param {(value: T) => string} text
   * @param {Partial<Settings>} also What else a move sets.
   */
  control(name, offered, value, text = String, also = {}) {
    /** @param {T} each */
    const shown = (each) => String(each) === String(value);
    const values = offered.some(shown) ? [...offered] : [...offered, value];
    /** @param {number} index */
    const take = (index) => this.store.set({ [name]: values[index], ...also });
    const input = this.find(`[name=${name}]`);
    if (input instanceof HTMLSelectElement) {
      const texts = values.map(text);
      this.fill(`[name=${name}]`, [JSON.stringify(texts)], () =>
        texts.map((each) => new Option(each)),
      );
      input.selectedIndex = values.findIndex(shown);
      input.oninput = () => take(input.selectedIndex);
    } else if (input instanceof HTMLInputElement) {
      values.sort((a, b) => Number(a) - Number(b));
      input.max = String(values.length - 1);
      input.valueAsNumber = values.findIndex(shown);
      input.disabled = values.length < 2;
      input.ariaValueText = text(value);
      this.find(`[name=${name}] + output`).textContent = text(value);
      input.oninput = () => take(input.valueAsNumber);
    }
    return value;
  }

  async update() {
    const { get } = this.store;
    const texts = [get("table"), get("maps")];
    const parts = await Promise.all(
      texts.map((text, i) => this.memo(`part ${i}`, [text], () => text && unpack(text))),
    );
    if (texts[0] !== get("table") || texts[1] !== get("maps")) return; // a later update has them
    this.root.classList.toggle("cx-empty", !texts[0]);
    if (!texts[0]) return;
    const [table, views] = /** @type {[Table, Maps[]]} */ (parts);
    const maps = this.followAlpha(table, views);
    const plane = this.control("plane", PLANES, get("plane"), (name) =>
      name === "layout" ? name : `diffusion ${name}`,
    );
    const scale =
      table.scales[table.sides.map((side, axis) => this.followLevel(side, axis)).join()];
    const masks = this.memo("chosen", [table, get("search"), get("picked")], () =>
      this.choose(table),
    );
    const sides = AXES.map((_, axis) => ({
      ...table.sides[axis],
      ...maps.sides[axis],
      ...this.followColors(table.sides[axis], maps.sides[axis], scale, axis),
      chosen: this.chosen[axis],
      mask: masks[axis],
    }));
    this.#scene = { table, scale, plane, sides };
    this.show(maps);
  }

  /** @type {(table: Table, views: Maps[]) => Maps} */
  followAlpha({ alphaMatters }, views) {
    const offered = this.remakes ? ALPHAS : views.map(({ alpha }) => alpha);
    const alpha = this.control("alpha", offered, this.store.get("alpha"));
    const instead = this.find(".cx-no-alpha");
    instead.textContent = alphaMatters ? `α is fixed at ${alpha}` : "α changes nothing here";
    instead.hidden = alphaMatters && offered.length > 1;
    this.find(".cx-alpha").hidden = !instead.hidden;
    const maps = views.find((view) => view.alpha === alpha) ?? views[0];
    this.alpha = maps.alpha;
    return maps;
  }

  /** @type {(side: TableSide, axis: number) => number} */
  followLevel({ levels, gammas, usualLevel }, axis) {
    const name = /** @type {const} */ (`${AXES[axis]}_level`);
    const asked = this.store.get(name) ?? usualLevel;
    const level = levels.findLast((each) => each <= asked) ?? levels[0];
    return this.control(name, levels, level, (each) => short(gammas[each]));
  }

  /**
   * @param {TableSide} side
   * @param {MapSide} map
   * @param {Scale} scale
   * @param {number} axis
   */
  followColors({ notes, usualColor }, { clusters, verdicts }, scale, axis) {
    const color = /** @type {const} */ (`${AXES[axis]}_color`);
    const count = /** @type {const} */ (`${AXES[axis]}_clusters`);
    const numbers = Object.keys(clusters).map(Number).filter(Boolean);
    const counts = ["auto", ...numbers, ...("null" in clusters ? [null] : [])];
    const also = { [color]: "cluster" };
    const shown = this.control(
      count,
      counts,
      this.store.get(count),
      (n) => `${n ?? "fused"}`,
      also,
    );
    const cut = clusters[String(shown)];
    const keys = new Map([
      ["cluster", cut],
      ["fused at γ", scale.fused[axis]],
      ...Object.entries(notes),
    ]);
    const asked = this.store.get(color) ?? usualColor;
    const name = this.control(color, [...keys.keys()], keys.has(asked) ? asked : usualColor);
    return { cut, key: keys.get(name) ?? cut, verdict: verdicts[String(shown)] ?? "" };
  }

  /**
   * Works out `chosen`, and returns it as masks.
   * @param {Table} table
   */
  choose(table) {
    const search = this.store.get("search");
    const text = search.trim().toLowerCase();
    const wanted = text ? matches(table, text) : this.store.get("picked");
    const masks = table.sides.map(({ labels }) => new Uint8Array(labels.length));
    this.chosen = wanted.map((items, axis) => items.filter((i) => i < masks[axis].length));
    for (const [axis, mask] of masks.entries()) for (const i of this.chosen[axis]) mask[i] = 1;
    this.input("clear").disabled = !text && this.chosen.every((items) => !items.length);
    if (this.input("search").value !== search) this.input("search").value = search;
    return masks;
  }

  /** @param {Maps} maps */
  show(maps) {
    const { table, scale, plane, sides } = this.scene;
    const { heatmap, dots, chosen } = this;
    const search = this.store.get("search").trim();
    const shape = sides.map(({ labels }) => labels.length);
    this.memo("shape", shape, () => heatmap.reset());
    this.memo("plane", [plane, table], () => {
      for (const map of dots) map.reset();
    });
    this.memo("search", [search], () => {
      if (search) for (const surface of [heatmap, ...dots]) surface.reveal();
    });
    this.fill(".cx-key", [table], () => tableLegend(table));
    for (const [axis, side] of sides.entries()) {
      const legend = () => mapLegend(side, (items) => this.pickOn(axis, items));
      this.fill(`.cx-${AXES[axis]}s .cx-legend`, [side.key], legend);
      this.fill(`.cx-about-${AXES[axis]}s`, [chosen, maps], () => answer(this, axis));
    }
    const help = matchMedia("(hover: none) and (pointer: coarse)").matches
      ? HELP.touch
      : HELP.mouse;
    const verdicts = sides.map(({ verdict }) => verdict);
    const lines = [...this.store.get("facts").toSpliced(1, 0, ...verdicts), help];
    const fruitless = search && chosen.every((items) => !items.length);
    this.input("search").ariaInvalid = String(Boolean(fruitless));
    if (fruitless) lines.unshift(`No label contains “${search}”.`);
    this.fill(".cx-summary", [lines.join()], () => lines.map((line) => make("p", {}, line)));
    this.memo("scroll", [chosen], () => this.find("aside").scrollTo(0, 0));
    for (const [axis, map] of dots.entries()) map.draw(maps, plane, sides[axis].key, chosen);
    heatmap.draw(maps, scale, chosen, ...sides.flatMap(({ cut, key }) => [cut, key]));
  }

  /** @type {(selector: string, inputs: unknown[], children: () => (Node | string)[]) => void} */
  fill(selector, inputs, children) {
    this.memo(selector, inputs, () => this.find(selector).replaceChildren(...children()));
  }

  /**
   * Shows the tooltip, whole, inside the viewer. With no lines, hides it.
   * @param {string[]} lines
   * @param {{clientX: number, clientY: number}} pointer
   */
  tell(lines = [], pointer = { clientX: 0, clientY: 0 }) {
    const tip = this.find(".cx-tip");
    tip.hidden = !lines.length;
    if (tip.hidden) return;
    const cut = lines.map((line) => (line.length > 120 ? `${line.slice(0, 120)}…` : line));
    tip.textContent = cut.join("\n");
    const box = this.root.getBoundingClientRect();
    /** @type {(at: number, size: number, room: number) => string} */
    const place = (at, size, room) =>
      `${Math.max(at + 14 + size > room ? at - 10 - size : at + 14, 0)}px`;
    const room = Math.min(box.height, innerHeight - box.y);
    tip.style.left = place(pointer.clientX - box.x, tip.offsetWidth, box.width);
    tip.style.top = place(pointer.clientY - box.y, tip.offsetHeight, room);
  }
}
