// Draws one control from the browser's own inputs, which bring their keyboard routes with them.
function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// `tell` reports { index } or { typed }. Returns the main input, and a way to show a state.
function drawControl(parent, { kind, label, texts }, tell) {
  const row = add(parent, "div", { className: "cl-control" });
  if (kind === "button") {
    const input = add(row, "button", { textContent: label, onclick: () => tell({ index: 0 }) });
    return { input, show() {} };
  }
  const name = add(row, "label");
  add(name, "span", { textContent: label });
  if (kind === "menu") {
    const input = add(name, "select", { ariaLabel: label });
    texts.forEach((text, i) => input.add(new Option(text, i)));
    input.onchange = () => tell({ index: input.selectedIndex });
    return { input, show: ({ index }) => input.selectedIndex !== index && (input.value = index) };
  }

  const input = add(name, "input", { type: "range", max: texts.length - 1, ariaLabel: label });
  const readout = add(row, "input", { type: "text", ariaLabel: `${label}, as a number` });
  let typing = false, timer = null;
  function show({ index, text }) {
    [input.value, input.ariaValueText] = [index, text];
    if (!typing) readout.value = text;
  }
  function move(index) {
    show({ index, text: texts[index] });
    tell({ index });
  }
  input.oninput = () => move(input.valueAsNumber);
  readout.onfocus = () => readout.select();
  readout.oninput = () => (typing = true);
  readout.onblur = readout.onkeydown = (e) => {
    if (!typing || (e.key && e.key !== "Enter")) return;
    typing = false;
    tell({ typed: readout.value });
  };

  if (kind === "player") {
    const play = add(row, "button");
    const playing = (on) => {
      clearInterval(timer);
      timer = on && setInterval(advance, 250);
      play.textContent = on ? "❚❚" : "▶";
      play.title = play.ariaLabel = `${on ? "pause" : "play"} ${label}`;
    };
    const advance = () => {
      move((input.valueAsNumber + 1) % texts.length);
      if (input.value === input.max || input.matches(":disabled")) playing(false);
    };
    play.onclick = () => playing(!timer);
    playing(false);
  }
  return { input, show };
}
