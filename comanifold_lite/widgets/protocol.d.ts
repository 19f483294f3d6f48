// What the kernel (demo.py) and the browser (canvas.js) say to each other.

/** A place in a panel, or a move across it, in shares of its width and height. */
type Point = [number, number];
type Gesture = "hover" | "click" | "drag" | "turn";

interface ControlPlan {
  kind: "slider" | "player" | "menu" | "button";
  label: string;
  texts: string[];
  /** How many steps either way its frames are fetched before it moves. */
  ahead: number;
  /** Whether a move needs slow work, the first time that it is made. */
  slow: boolean;
}

interface PanelPlan {
  name: string;
  left: number;
  width: number;
  gestures: Gesture[];
}

interface Plan {
  aspect: number;
  controls: ControlPlan[];
  panels: PanelPlan[];
  first: DemoState & { tiles: Record<string, DataView<ArrayBuffer>> };
}

interface ControlState {
  index: number;
  text: string;
}

interface DemoState {
  controls: ControlState[];
  caption: string;
  busy: boolean;
  error: string;
}

/** Asks for the frame at another place of a slider, without moving it. */
interface Foresight {
  foresee: number;
  index: number;
}

type Change = { index: number } | { typed: string };

type Question =
  | Foresight
  | { pixels: number }
  | ({ control: number } & Change)
  | { gesture: Gesture; panel: string; point: Point };

/** Comes with one PNG for each of `names`: the panels that differ from the last real frame. */
type FrameMessage = DemoState & Partial<Foresight> & { names: string[] };

/** A tip, even an empty one, ends the answer to a question. */
type Answer = FrameMessage | { tip: string };

type Frame = DemoState & { images: Record<string, Promise<ImageBitmap>> };
