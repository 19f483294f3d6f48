// Python joins the scripts of this folder into one, so they share their names.
const AXES = /** @type {const} */ (["row", "column"]);
const HIDDEN = 1;
const DISTRUSTED = 2;

/**
 * A new element. Strings among its children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">> & {style?: string}} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties).append(...children);
  return element;
}

/**
 * A button for a label. Only its first part gives way, so that its end stays in sight.
 * @param {string} label
 * @param {() => void} onclick
 */
function labelButton(label, onclick) {
  const letters = [...label];
  const parts = [letters.slice(0, -6), letters.slice(-6)];
  const spans = parts.map((part) => make("span", {}, part.join("")));
  return make("button", { title: label, ariaLabel: label, onclick }, ...spans);
}

/** @type {(x: number, low: number, high: number) => number} */
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

/** @type {(a: Point, b: Point) => Point} */
const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * The least and the greatest of some numbers, NaN aside.
 * @param {Iterable<number>} values
 */
function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const x of values) {
    if (x < low) low = x;
    if (x > high) high = x;
  }
  return [low, high];
}

/** @type {Map<string, Intl.NumberFormat>} */
const FORMATS = new Map();

/**
 * A number in three digits, or in as many as show two digits of `difference`.
 * @param {number} x
 */
function short(x, difference = x) {
  const [own, least] = [x, difference].map((each) => Math.floor(Math.log10(Math.abs(each))));
  const digits = clamp(own - least + 2 || 0, own === 3 ? 4 : 3, 15);
  if (own < 4) return String(Number(x.toPrecision(digits)));
  const notation = digits > 4 ? "standard" : "compact";
  const maximumSignificantDigits = digits > 4 ? clamp(own + 1, digits, 15) : digits;
  const name = `${notation} ${maximumSignificantDigits}`;
  const format =
    FORMATS.get(name) ?? new Intl.NumberFormat("en", { notation, maximumSignificantDigits });
  FORMATS.set(name, format);
  return format.format(x);
}

const ARRAYS = { Uint8Array, Int32Array, Float32Array, Float64Array };

/** @param {{array: keyof typeof ARRAYS, data: string}} packed */
async function inflate({ array, data }) {
  const letters = atob(data);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new ARRAYS[array](await new Response(stream).arrayBuffer());
}

/**
 * Parses the JSON of scene.py, whose arrays are deflated.
 * @param {string} text
 * @returns {Promise<unknown>}
 */
async function unpack(text) {
  /** @type {Promise<unknown>[]} */
  const jobs = [];
  const part = JSON.parse(text, function (key, value) {
    if (typeof value?.array === "string") {
      jobs.push(inflate(value).then((array) => Object.assign(this, { [key]: array })));
    }
    return value;
  });
  await Promise.all(jobs);
  return part;
}
