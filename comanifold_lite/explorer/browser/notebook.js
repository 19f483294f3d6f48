// What only a kernel can do: refits and exports. Python exports `render` as the widget's.
const WAYS = ["values", "pattern", "unsigned"];
const COMPARED = WAYS.flatMap((rows) =>
  WAYS.map((columns) => (rows === columns ? rows : [rows, columns])),
);
const SHARES = Array.from({ length: 19 }, (_, i) => i / 20);
const FOOTER = `
  <fieldset class="cx-bottom">
    <footer>
      <label>standardize <select name="standardize"></select></label>
      <label>compare <select name="compare"></select></label>
      <label title="Hides more values from the method">missing +
        <input type="range" name="hide"><output></output></label>
      <label><input type="checkbox" name="hold_out"> held-out error</label>
      <input name="folder" aria-label="folder" placeholder="comanifold-results">
      <button name="export"></button>
    </footer>
    <p class="cx-status" role="status"><progress></progress><span></span></p>
  </fieldset>`;

/** @param {import("@anywidget/types").RenderProps<Settings>} widget */
function render({ model, el }) {
  let connected = true;
  let exporting = false;
  /** @type {Store} */
  const store = {
    get: (name) => model.get(name),
    set(changes) {
      for (const name of /** @type {(keyof Settings)[]} */ (Object.keys(changes))) {
        model.set(name, /** @type {Settings} */ (changes)[name]);
      }
      if (connected) model.save_changes();
    },
  };
  /** @type {Record<string, () => void>} */
  const waiting = {};
  /** @type {Ask} */
  const ask = (message, reply, buffers) =>
    new Promise((done) => {
      waiting[reply] = done;
      model.send(message, undefined, buffers);
    });

  const viewer = new Viewer(store, el, true);
  viewer.root.classList.add("cl-live");
  viewer.root.insertAdjacentHTML("afterbegin", UPLOAD);
  viewer.root.insertAdjacentHTML("beforeend", FOOTER);
  offerUpload(viewer, ask);
  const [button, folder, held] = ["export", "folder", "hold_out"].map((name) => viewer.input(name));
  folder.oninput = () => store.set({ folder: folder.value });
  held.oninput = () => store.set({ hold_out: held.checked });
  button.onclick = async (event) => {
    if (event.detail > 1) return; // the second half of a double click
    exporting = true;
    follow();
    await ask({ export: true }, "exported");
    exporting = false;
    follow();
  };

  function follow() {
    const { get } = store;
    viewer.control("standardize", ["auto", "none", "columns", "rows"], get("standardize"));
    viewer.control("compare", COMPARED, get("compare"), (way) =>
      typeof way === "string" ? way : `rows by ${way[0]}, columns by ${way[1]}`,
    );
    viewer.control("hide", SHARES, get("hide"), (share) => `${Math.round(100 * share)}%`);
    held.checked = get("hold_out");
    if (folder.value !== get("folder")) folder.value = get("folder");
    viewer.memo("gap", [get("gap")], () =>
      Object.assign(viewer.input("gap"), { value: get("gap") }),
    );
    const offer = get("hide") ? "Unhide and export" : "Export";
    button.textContent = exporting && connected ? "Exporting…" : offer;
    button.disabled = exporting;
    const busy = connected && get("busy");
    viewer.find(".cx-status span").textContent = busy || get("note");
    viewer.find(".cx-status progress").hidden = !busy;
    viewer.find(".cx-upload").hidden = !get("uploads");
    viewer.fill(".cx-problem", [get("problem"), get("choices")], () => question(store));
    viewer.later();
  }

  // The table and the maps are in the browser, so all but the kernel's own controls go on working.
  function disconnect() {
    connected = false;
    for (const part of viewer.root.querySelectorAll("fieldset")) part.disabled = true;
    viewer.find(".cx-gone").hidden = false;
    viewer.remakes = false;
    store.set({ alpha: viewer.alpha });
    follow();
  }

  model.on("msg:custom", (reply) => waiting[reply]?.());
  model.on("comm_live_update", disconnect);
  model.on("change", follow);
  follow();
}
