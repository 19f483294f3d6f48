// What Python sends (see scene.py), and the settings that it shares with the viewer.

type Pair<T> = [T, T];
/** A place on a canvas: [x, y] in CSS pixels. */
type Point = number[];
/** Positions in the table: some rows, and some columns. */
type Picked = number[][];

/** Item i has the color `palette[codes[i]]`. The last color is that of a missing value. */
interface Coloring {
  title: string;
  codes: Uint8Array;
  palette: string[];
  names: string[];
  limits: number[];
}

interface TableSide {
  labels: string[];
  notes: Record<string, Coloring & { texts: string[] }>;
  usualColor: string;
  thin: Uint8Array;
  levels: number[];
  usualLevel: number;
  gammas: Float64Array;
  counts: Int32Array;
  means: Float64Array;
  spreads: Float64Array;
}

interface Scale {
  shades: Uint8Array;
  fused: Pair<Coloring>;
}

/** All that does not depend on α. A matrix is flat, row after row. */
interface Table {
  values: Float64Array;
  /** For each cell: 0, or HIDDEN, or DISTRUSTED. */
  unused: Uint8Array;
  shades: Uint8Array;
  limits: Pair<number>;
  ramp: string[];
  /** How the colored values were rescaled, or "". */
  units: string;
  alphaMatters: boolean;
  sides: Pair<TableSide>;
  scales: Record<string, Scale>;
}

interface MapSide {
  order: Int32Array;
  /** The layout's two coordinates, and then the diffusion map's. */
  points: Float32Array[];
  neighbors: Int32Array;
  distances: Float32Array;
  typical: number;
  clusters: Record<string, Coloring>;
  /** Which clusters stand apart. A kernel sends this only for the numbers on show. */
  verdicts: Record<string, string | undefined>;
}

interface Maps {
  alpha: number;
  sides: Pair<MapSide>;
}

/** Options of `read_table`. The viewer looks inside only these. */
interface Reading {
  missing?: string[];
  answers?: string[][] | false;
}

interface Settings {
  table: string;
  maps: string;
  facts: string[];
  search: string;
  picked: Picked;
  alpha: number;
  plane: string;
  row_level: number | null;
  column_level: number | null;
  row_color: string | null;
  column_color: string | null;
  row_clusters: number | "auto" | null;
  column_clusters: number | "auto" | null;
  // The rest exist only in a notebook.
  standardize: string;
  compare: string | string[];
  hide: number;
  folder: string;
  gap: string;
  reading: Reading;
  hold_out: boolean;
  uploads: boolean;
  busy: string;
  note: string;
  problem: string;
  choices: Reading[];
}

/** Where the settings are kept: in the widget's model, or in a plain object. */
interface Store {
  get<K extends keyof Settings>(name: K): Settings[K];
  set(changes: Partial<Settings>): void;
}

/** One axis, as it is on show. */
interface Side extends TableSide, MapSide {
  cut: Coloring;
  verdict: string;
  /** The colors of the dots. */
  key: Coloring;
  chosen: number[];
  /** 1 for each item of `chosen`. */
  mask: Uint8Array;
}

/** All that is on show. */
interface Scene {
  table: Table;
  scale: Scale;
  plane: string;
  sides: Side[];
}
