/**
 * The kernel's latest frame, and those fetched ahead for each slider, so that its moves show at
 * once. They are kept by the slider's text, for as long as no other control changes.
 */
class Frames {
  /** @type {Frame} */
  real = { images: {}, controls: [], caption: "", busy: false, error: "" };
  /** The number of the slider in hand, or -1. */
  held = -1;

  /** @param {ControlPlan[]} controls */
  constructor(controls) {
    this.controls = controls;
    /** @type {Map<string, Frame>[]} */
    this.stores = controls.map(() => new Map());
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
    this.held = this.controls[i]?.ahead ? i : this.controls.findIndex((c) => c.slow && c.ahead);
  }

  /**
   * @param {Frame} frame
   * @param {number} i a control
   * @param {string} text that control's, in the frame
   */
  keep(frame, i, text) {
    const store = this.stores[i];
    if (this.controls[i].ahead && this.calm && !store.has(text)) store.set(text, frame);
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
    const { foresee, index } = message;
    if (foresee !== undefined && index !== undefined) {
      return this.keep(frame, foresee, this.controls[foresee].texts[index]);
    }
    const before = this.real.controls;
    this.real = frame;
    for (const [i, store] of this.stores.entries()) {
      const moved = frame.controls.some(({ text }, j) => j !== i && text !== before[j]?.text);
      if (redrawn || moved) store.clear();
      this.keep(frame, i, frame.controls[i].text);
    }
  }

  /**
   * The frame to show while the slider in hand has this text.
   * @param {string | undefined} text
   */
  showing(text) {
    return (!this.real.error && this.stores[this.held]?.get(text ?? "")) || this.real;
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
        if (i in texts && !this.stores[this.held].has(texts[i]))
          return { foresee: this.held, index: i };
      }
    }
  }
}
