// Draws the controls from the browser's own inputs, which bring their keyboard routes with them.

/**
 * @typedef {object} DrawnControl
 * @property {HTMLElement} input
 * @property {(state: ControlState) => void} show
 * @property {() => ControlState & { heading: number }} now the heading is ±1 during a drag, else 0
 */

const PLAYER_PACE = 250; // milliseconds a step

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function add(parent, tag, properties = {}) {
  const element = document.createElement(tag);
  parent.append(Object.assign(element, properties));
  return element;
}

/**
 * @param {Element} parent
 * @param {ControlPlan} plan
 * @param {(change: Change) => void} tell
 * @returns {DrawnControl}
 */
function drawControl(parent, plan, tell) {
  const { kind, label, texts } = plan;
  const row = add(parent, "div", { className: "cl-control" });
  if (kind === "button") {
    const input = add(row, "button", { textContent: label, onclick: () => tell({ index: 0 }) });
    return { input, show() {}, now: () => ({ index: 0, text: label, heading: 0 }) };
  }
  const name = add(row, "label");
  add(name, "span", { textContent: label });
  if (kind !== "menu") return drawSlider(row, name, plan, tell);

  const input = add(name, "select", { ariaLabel: label });
  input.append(...texts.map((text) => new Option(text)));
  input.onchange = () => tell({ index: input.selectedIndex });
  return {
    input,
    show({ index }) {
      if (input.selectedIndex !== index) input.selectedIndex = index;
    },
    now: () => ({ index: input.selectedIndex, text: input.value, heading: 0 }),
  };
}

/**
 * A range, with a box that shows its value and takes a typed one.
 * @param {Element} row
 * @param {Element} name the label, which holds the range
 * @param {ControlPlan} plan
 * @param {(change: Change) => void} tell
 * @returns {DrawnControl}
 */
function drawSlider(row, name, { kind, label, texts }, tell) {
  const input = add(name, "input", { type: "range", max: `${texts.length - 1}`, ariaLabel: label });
  const readout = add(row, "input", { type: "text", ariaLabel: `${label}, as a number` });
  let state = { index: 0, text: "" };
  let heading = 0;
  let typing = false;

  /** @param {ControlState} next */
  function show(next) {
    state = next;
    input.valueAsNumber = state.index;
    input.ariaValueText = state.text;
    if (!typing) readout.value = state.text;
  }
  /** @param {number} index */
  function move(index) {
    heading = Math.sign(index - state.index);
    show({ index, text: texts[index] });
    tell({ index });
  }
  function submit() {
    if (!typing) return;
    typing = false;
    tell({ typed: readout.value });
  }

  input.oninput = () => move(input.valueAsNumber);
  input.onpointerdown = () => {
    heading = 0;
  };
  readout.onfocus = () => readout.select();
  readout.oninput = () => {
    typing = true;
  };
  readout.onblur = submit;
  readout.onkeydown = (event) => {
    if (event.key === "Enter") submit();
  };
  if (kind === "player") {
    drawPlayButton(row, label, () => {
      move((state.index + 1) % texts.length);
      return input.value !== input.max && !input.matches(":disabled");
    });
  }
  return {
    input,
    show,
    now: () => ({ ...state, heading: input.matches(":active") ? heading : 0 }),
  };
}

/**
 * @param {Element} row
 * @param {string} label
 * @param {() => boolean} advance takes a step, and says whether to go on
 */
function drawPlayButton(row, label, advance) {
  const button = add(row, "button");
  let timer = 0;
  /** @param {boolean} on */
  function play(on) {
    clearInterval(timer);
    timer = on ? setInterval(() => advance() || play(false), PLAYER_PACE) : 0;
    button.textContent = on ? "❚❚" : "▶";
    button.title = `${on ? "pause" : "play"} ${label}`;
    button.ariaLabel = button.title;
  }
  button.onclick = () => play(!timer);
  play(false);
}
