// A canvas that zooms, pans and answers the pointer and the keys. Points are [x, y] in CSS pixels.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children); // strings become text, never markup
  return element;
}
// A label as two parts, of which only the first gives way, so that its end stays in sight.
const squeezable = (text) => [[...text].slice(0, -6), [...text].slice(-6)].map((part) => make("span", {}, part.join("")));
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const LARGE = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const short = (x) => (Math.abs(x) < 1e4 ? String(+x.toPrecision(3 + (Math.abs(x) >= 1e3))) : LARGE.format(x));

class Surface {
  constructor(box, viewer) {
    const canvas = make("canvas", { tabIndex: 0, role: "img", ariaLabel: box.ariaLabel });
    Object.assign(this, { box, viewer, canvas, pen: canvas.getContext("2d") });
    const act = (action) => (...given) => { action(...given); this.drawn = null; viewer.tell(null); viewer.later(); };
    const zoom = (factor, point) => act(() => this.zoom(point ?? this.middle(), factor));
    const pan = (x, y) => act(() => this.pan([x, y]));
    const keys = { "+": zoom(1.6), "=": zoom(1.6), "-": zoom(1 / 1.6), 0: act(() => this.reset()),
      ArrowLeft: pan(40, 0), ArrowRight: pan(-40, 0), ArrowUp: pan(0, 40), ArrowDown: pan(0, -40),
      Enter: () => this.click(this.middle()) };
    const tools = [["+", "+", "Zoom in"], ["−", "-", "Zoom out"], ["↺", 0, "Show all"]].map(
      ([sign, key, title]) => make("button", { title, ariaLabel: title, onclick: keys[key] }, sign));
    box.append(canvas, make("div", { className: "cx-tools" }, ...tools));
    const at = ({ clientX, clientY }, { x, y } = canvas.getBoundingClientRect()) =>
      [clientX - Math.round(x), clientY - Math.round(y)];
    canvas.onkeydown = (event) => {
      if (keys[event.key] && !event.ctrlKey && !event.metaKey) keys[event.key](event.preventDefault());
    };
    canvas.onwheel = (event) => { // in a notebook, a plain wheel goes on scrolling the page
      if (viewer.live && !event.ctrlKey && document.activeElement !== canvas) return;
      event.preventDefault();
      zoom(Math.exp(-clamp(event.deltaY, -150, 150) / 300), at(event))();
    };
    canvas.onpointerdown = (event) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      [this.path, this.lassoing] = [[at(event)], this.lasso && !event.shiftKey];
    };
    canvas.onpointermove = (event) => {
      const point = at(event), last = this.path?.at(-1);
      viewer.tell(last ? null : this.about(point), event);
      const step = last && [point[0] - last[0], point[1] - last[1]];
      if (last && Math.hypot(...step) > 3) act(() => this.lassoing || this.pan(step))(this.path.push(point));
    };
    canvas.onpointerup = act(() => {
      if (this.path?.length === 1) this.click(this.path[0]);
      else if (this.path && this.lassoing) this.lasso(this.outline());
      this.path = null;
    });
    canvas.onpointerleave = () => viewer.tell(null);
    this.reset();
  }

  // Paints only if something that the picture depends on has changed.
  draw(...inputs) {
    const { canvas, pen } = this, style = getComputedStyle(this.viewer.root), ratio = devicePixelRatio;
    [this.width, this.height] = [this.box.clientWidth, this.box.clientHeight];
    [this.ink, this.paper] = [style.color, style.backgroundColor];
    const all = [this.width, this.height, this.ink, ratio, ...inputs];
    if (!this.width || all.every((input, i) => input === this.drawn?.[i])) return;
    this.drawn = all;
    const size = { width: Math.round(this.width * ratio), height: Math.round(this.height * ratio) };
    if (canvas.width === size.width && canvas.height === size.height) pen.reset(); else Object.assign(canvas, size);
    Object.assign(canvas.style, { width: `${this.width}px`, height: `${this.height}px` });
    pen.scale(ratio, ratio);
    Object.assign(pen, { font: `11px ${style.fontFamily}`, textBaseline: "middle", lineJoin: "round" });
    this.paint(...inputs);
  }

  // Cuts a long text in the middle, or as near to it as tells the text from its `peers`.
  fitted(text, room, peers = []) {
    const others = peers.filter((peer) => peer !== text).map((peer) => peer.toLowerCase()); // "…male" is no "Female"
    let kept = text;
    for (let n = Math.min(text.length - 1, 40); n > 0 && this.pen.measureText(kept).width > room; n--) {
      const cuts = [...Array(n).keys()].sort((a, b) => Math.abs(2 * a + 1 - n) - Math.abs(2 * b + 1 - n));
      const ends = (k) => [text.slice(0, k), text.slice(text.length + k + 1 - n)];
      const shared = ([head, tail]) => others.some((other) => other.startsWith(head.toLowerCase()) && other.endsWith(tail.toLowerCase()));
      kept = ends(cuts.find((k) => !shared(ends(k))) ?? cuts[0]).join("…");
    }
    return kept;
  }
}
