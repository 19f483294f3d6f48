// Sends a file to the kernel, and asks what the reader could not decide.
const PIECE = 4e6; // bytes
const LARGEST = 500e6;
const UPLOAD = `
  <fieldset class="cx-top">
    <div class="cx-upload">
      <label class="cx-drop"><input type="file">
        <b>Drop a table here, or click to choose one</b>
        <span>CSV, text, a workbook or Parquet</span></label>
      <label title="A word or a number, such as -999">also a gap <input name="gap" size="6"></label>
    </div>
    <div class="cx-problem" role="alert"></div>
    <p class="cx-gone" role="alert" hidden>The kernel has restarted or stopped. To refit, upload or
      export, run the cells down to this one.</p>
  </fieldset>`;

/** @typedef {(message: object, reply: string, buffers?: ArrayBuffer[]) => Promise<void>} Ask */

/** @type {(viewer: Viewer, ask: Ask) => void} */
function offerUpload(viewer, ask) {
  const zone = viewer.find(".cx-drop");
  const status = viewer.find(".cx-drop span");
  const input = /** @type {HTMLInputElement} */ (viewer.find(".cx-drop input"));
  const gap = viewer.input("gap");
  const takeGap = () => viewer.store.set({ gap: gap.value.trim() });
  /** @param {File | undefined} file */
  async function send(file) {
    if (!file || input.matches(":disabled")) return;
    input.disabled = true;
    takeGap(); // a drop leaves the focus where it is, so the box may not have told of its change
    try {
      if (file.size > LARGEST)
        throw Error(`it is over ${LARGEST / 1e6} MB. Pass its path to explore.`);
      for (let start = 0, last = false; !last; start += PIECE) {
        status.textContent = `${file.name}: ${Math.round((100 * start) / (file.size || 1))}% sent`;
        last = start + PIECE >= file.size;
        const piece = await file.slice(start, start + PIECE).arrayBuffer();
        await ask({ first: !start, last }, "arrived", [piece]);
      }
      status.textContent = file.name;
    } catch (error) {
      status.textContent = `${file.name} was not opened: ${/** @type {Error} */ (error).message}`;
    }
    input.disabled = false;
    input.value = ""; // the same file may come again, corrected
  }
  gap.onchange = takeGap;
  input.onchange = () => send(input.files?.[0]);
  zone.ondragover = zone.ondrop = (event) => {
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") send(event.dataTransfer?.files[0]);
  };
}

/**
 * The reader's question, and a way to give each of its possible answers.
 * @param {Store} store
 */
function question(store) {
  /** @param {Reading} choice */
  function choose(choice) {
    const reading = { ...store.get("reading"), ...choice };
    // The word in the box is a gap only for as long as it is there.
    if (reading.missing)
      reading.missing = reading.missing.filter((word) => word !== store.get("gap"));
    store.set({ reading });
  }
  const offers = store.get("choices").map((choice) => {
    const { answers } = choice;
    if (answers) {
      return ordering(answers[answers.length - 1], (words) =>
        choose({ ...choice, answers: answers.with(-1, words) }),
      );
    }
    const options = Object.entries(choice).map(
      ([name, value]) => `${name}=${JSON.stringify(value)}`,
    );
    const plain = answers === false ? "Leave them as text" : options.join(", ");
    return make("button", { onclick: () => choose(choice) }, plain);
  });
  return store.get("problem") ? [store.get("problem"), ...offers] : [];
}

/**
 * A list of worded answers that the user puts in order.
 * @type {(guess: string[], done: (words: string[]) => void) => HTMLElement}
 */
function ordering(guess, done) {
  const list = make("ol");
  /** @type {(words: string[], focus?: number) => void} */
  function show(words, focus = -1) {
    const buttons = words.map((word, i) => {
      const onclick = () => show(words.with(i, words[i - 1]).with(i - 1, word), Math.max(i - 1, 1));
      return make("button", { ariaLabel: `Move up ${word}`, disabled: !i, onclick }, "↑");
    });
    list.replaceChildren(...words.map((word, i) => make("li", {}, buttons[i], ` ${word}`)));
    buttons[focus]?.focus();
    confirm.onclick = () => done(words);
  }
  const confirm = make("button", {}, "Use this order");
  show(guess);
  return make("div", {}, "Put the answers in order. They are read as 1, 2, 3, …", list, confirm);
}
