// Sends a chosen or dropped file to the kernel, each piece once the one before has arrived.
const PIECE = 4e6, LARGEST = 500e6; // bytes

function render({ model, el }) {
  el.innerHTML = `<label class="cl-upload"><input type="file">
    <b>Drop a table here, or click to choose one</b>
    <span role="status">CSV, TSV, text, gzip or xlsx</span></label>`;
  const [zone, input, status] = ["label", "input", "span"].map((tag) => el.querySelector(tag));
  let arrived = () => {};
  const answer = () => arrived();
  model.on("msg:custom", answer);

  async function send(file) {
    if (!file || input.disabled) return;
    if (file.size > LARGEST) {
      status.textContent = `${file.name} is over ${LARGEST / 1e6} MB. Pass its path to explore.`;
      return;
    }
    input.disabled = true;
    try {
      for (let start = 0, last = false; !last; start += PIECE) {
        status.textContent = `${file.name}: ${Math.round((100 * start) / (file.size || 1))}% sent`;
        const piece = await file.slice(start, start + PIECE).arrayBuffer();
        last = start + PIECE >= file.size;
        await new Promise((resolve) => {
          arrived = resolve;
          model.send({ first: start === 0, last }, undefined, [piece]);
        });
      }
      status.textContent = file.name;
      zone.classList.add("cl-used");
    } catch (error) {
      status.textContent = `${file.name} could not be read: ${error.message}`;
    }
    input.disabled = false;
    input.value = ""; // so that the same file, once corrected, can be chosen again
  }
  input.onchange = () => send(input.files[0]);
  zone.ondragover = zone.ondrop = (event) => {
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") send(event.dataTransfer.files[0]);
  };
  return () => model.off("msg:custom", answer);
}

export default { render };
