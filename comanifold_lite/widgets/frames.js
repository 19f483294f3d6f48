/**
 * The kernel's latest frame, and those fetched ahead for the slider in hand, so that its moves
 * show at once. They are kept by the slider's text, for as long as nothing else changes.
 */
class Frames {
  /** @type {Frame} */
  real = { images: {}, controls: [], caption: "", busy: false, error: "" };
  /** @type {Map<string, Frame>} */
  foreseen = new Map();
  /** The number of the slider in hand, or -1. */
  held = -1;

  /** @param {ControlPlan[]} controls */
  constructor(controls) {
    this.controls = controls;
  }

  get calm() {
    return !this.real.busy && !this.real.error;
  }

  /**
   * Take a control in hand. If it fetches nothing ahead, a slow slider does, since the kernel
   * keeps what it has worked out.
   * @param {number} i
   */
  hold(i) {
    const held = this.controls[i]?.ahead ? i : this.controls.findIndex((c) => c.slow && c.ahead);
    if (held === this.held) return;
    this.held = held;
    this.foreseen.clear();
    this.keep(this.real, this.real.controls[held]?.text);
  }

  /**
   * @param {Frame} frame
   * @param {string | undefined} text of the slider in hand, in that frame
   */
  keep(frame, text) {
    if (text && this.calm && !this.foreseen.has(text)) this.foreseen.set(text, frame);
  }

  /**
   * @param {FrameMessage} message
   * @param {DataView<ArrayBuffer>[]} buffers
   * @param {boolean} redrawn whether the picture may have changed though no control has
   */
  take(message, buffers, redrawn) {
    const frame = { ...message, images: { ...this.real.images } };
    for (const [i, name] of message.names.entries()) {
      frame.images[name] = createImageBitmap(new Blob([buffers[i]]));
    }
    if (message.index === undefined) {
      const others = (/** @type {Frame} */ { controls }) =>
        JSON.stringify(controls.filter((_, i) => i !== this.held));
      if (redrawn || others(frame) !== others(this.real)) this.foreseen.clear();
      this.real = frame;
      this.keep(frame, frame.controls[this.held]?.text);
    } else if (message.foresee === this.held) {
      this.keep(frame, this.controls[this.held].texts[message.index]);
    }
  }

  /**
   * The frame to show while the slider in hand has this text.
   * @param {string | undefined} text
   */
  showing(text) {
    return (!this.real.error && this.foreseen.get(text ?? "")) || this.real;
  }

  /**
   * The nearest frame that is lacking. During a drag, only those that lie ahead count.
   * @param {DrawnControl | undefined} slider the one in hand
   * @returns {Foresight | undefined}
   */
  wanted(slider) {
    if (!slider || !this.calm) return;
    const { texts, ahead } = this.controls[this.held];
    const { index, heading } = slider.now();
    const ways = heading ? [heading] : [1, -1];
    for (let away = 0; away <= ahead; away++) {
      for (const way of ways) {
        const i = index + way * away;
        if (i in texts && !this.foreseen.has(texts[i])) return { foresee: this.held, index: i };
      }
    }
  }
}
