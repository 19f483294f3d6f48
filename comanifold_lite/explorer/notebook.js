// What only a kernel can do: uploads, refits and exports.
const PIECE = 4e6, LARGEST = 500e6; // bytes
const COMPARED = ["values", "pattern", "unsigned"].flatMap((rows, _, all) =>
  all.map((columns) => (rows === columns ? [rows, rows] : [[rows, columns], `rows by ${rows}, columns by ${columns}`])));
const UPLOAD = `<div class="cx-upload"><label class="cx-drop"><input type="file">
  <b>Drop a table here, or click to choose one</b> <span>CSV, text, a workbook or Parquet</span></label>
  <label title="A word or a number, such as -999">also a gap <input name="missing" size="6"></label></div>
  <p class="cx-problem" role="alert"></p>`;
const FOOTER = `<footer>
  <label>standardize <select name="standardize"></select></label>
  <label>compare <select name="compare"></select></label>
  <label title="Hides more values from the method">missing + <input type="range" name="hide"><output></output></label>
  <label><input type="checkbox" name="hold_out"> held-out error</label><span class="cx-note" role="status"></span>
  <input name="folder" aria-label="folder" placeholder="comanifold-results"><button name="export"></button>
  </footer><p class="cx-busy" role="status"><progress></progress> <span></span></p>`;

function offerUpload(viewer, ask) {
  const { model, find } = viewer, [input, status, gap] = [".cx-drop input", ".cx-drop span", "[name=missing]"].map(find);
  gap.onchange = () => { // on top of the words that earlier choices have named
    const { missing = [], ...others } = model.get("reading"), kept = missing.filter((word) => word !== gap.last);
    viewer.set({ reading: { ...others, missing: [...kept, (gap.last = gap.value)].filter(Boolean) } });
  };
  async function send(file) {
    if (!file || input.disabled) return;
    input.disabled = true;
    try {
      if (file.size > LARGEST) throw Error(`it is over ${LARGEST / 1e6} MB. Pass its path to explore.`);
      for (let start = 0, last = false; !last; start += PIECE) {
        status.textContent = `${file.name}: ${Math.round((100 * start) / (file.size || 1))}% sent`;
        last = start + PIECE >= file.size;
        await ask({ first: !start, last }, "arrived", [await file.slice(start, start + PIECE).arrayBuffer()]);
      }
      [status.textContent, gap.value] = [file.name, ""];
    } catch (error) {
      status.textContent = `${file.name} was not opened: ${error.message}`;
    }
    Object.assign(input, { disabled: false, value: "" }); // the same file may come again, corrected
  }
  input.onchange = () => send(input.files[0]);
  find(".cx-drop").ondragover = find(".cx-drop").ondrop = (event) => {
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") send(event.dataTransfer.files[0]);
  };
}

function render({ model, el }) {
  const viewer = new Viewer(model, el, true), { find, root } = viewer, waiting = {};
  const ask = (message, reply, buffers) => new Promise((done) => { waiting[reply] = done; model.send(message, undefined, buffers); });
  model.on("msg:custom", (reply) => waiting[reply]?.());
  root.insertAdjacentHTML("beforeend", FOOTER);
  root.insertAdjacentHTML("afterbegin", UPLOAD);
  offerUpload(viewer, ask);
  const [button, folder, held] = ["export", "folder", "hold_out"].map((name) => find(`[name=${name}]`));
  folder.oninput = () => viewer.set({ folder: folder.value });
  held.oninput = () => viewer.set({ hold_out: held.checked });
  button.onclick = async (event) => {
    if (event.detail > 1) return; // the second half of a double click
    follow((button.disabled = true));
    await ask({ export: true }, "exported");
    follow((button.disabled = false));
  };
  function follow() {
    const get = (name) => model.get(name);
    viewer.control("standardize", ["auto", "none", "columns", "rows"].map((word) => [word, word]));
    viewer.control("compare", COMPARED);
    viewer.control("hide", Array.from({ length: 19 }, (_, i) => [i / 20, `${5 * i}%`]));
    held.checked = get("hold_out");
    if (folder.value !== get("folder")) folder.value = get("folder");
    button.textContent = button.disabled ? "Exporting…" : get("hide") ? "Unhide and export" : "Export";
    for (const [part, name] of [[".cx-note", "note"], [".cx-busy span", "busy"]]) find(part).textContent = get(name);
    [find(".cx-busy").hidden, find(".cx-upload").hidden] = [!get("busy"), !get("uploads")];
    viewer.memo("problem", [get("problem"), get("choices")], () => find(".cx-problem").replaceChildren(get("problem"),
      ...get("choices").map(([text, choice]) => make("button", { onclick: () => viewer.set({ reading: { ...get("reading"), ...choice } }) }, text))));
  }
  model.on("change", follow);
  follow();
}

export default { render };
