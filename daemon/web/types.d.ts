// What the page reads of the API (schema/openapi.json). api.js makes every group of a profile
// present, so only the figures inside can be missing.

type Figure = number | undefined;
type Figures<Key extends string> = { [key in Key]?: number };
type Wait = 'set' | 'sleep';
type ByWait<Value> = { [wait in Wait]?: Value };
type Constants = Figures<string>;
type Summary = Figures<'count' | 'min' | 'p50' | 'p99' | 'max' | 'mean'>;

interface Point { request_ns: number; count: number; min: number; p50: number; max: number }
interface Histogram { start_ns: number; width_ns: number; counts: number[]; above?: number }

interface Periodic extends Figures<'drift_ns' | 'jitter_ns'> {
  mode: string;
  adjusted: boolean;
  runaway: boolean;
  periods: number;
  period_ns: number;
  elapsed_ns: number;
}

interface Verification extends
  Figures<'samples' | 'early' | 'early_rate_bound' | 'resolution_ns' | 'own_clock_bias_ns' |
          'longest_ns' | 'latest_ns'> {
  reference?: string;
  conditions?: string[];
}

interface Way extends Figures<'samples' | 'early' | 'spin_ns'> {
  name: string;
  runaway?: boolean;
  lateness_ns?: ByWait<Summary>;
}

type Load = { [key in 'cpu_share' | 'masked_ns' | 'shortest_period_ns']?: Figures<Wait> };

interface Precise {
  lateness_ns?: ByWait<Summary>;
  lead?: Constants;
  cover?: string;
  covers?: Record<string, { share?: number } | undefined>;
}

interface Profile extends Figures<'clock_hz' | 'tick_ns' | 'guard_ns' | 'revision' | 'run'> {
  board: string;
  clock: string;
  origin: string;
  status: string;
  reason?: string;
  health?: string;
  health_reason?: string;
  retracted?: boolean;
  pinned?: boolean;
  pinned_by?: string;
  accepted_by?: string;
  accepted_at?: string;
  source?: { lab?: string };
  created_at?: string;
  build: { id: string; facts: Record<string, string> };
  adjust: Constants;
  adjust_lone: Constants;
  pad: Constants;
  precise: Precise;
  load: Record<string, Load | undefined>;
  advice: { finding?: string; grounds?: string; take?: string; text?: string; ways?: Way[] };
  labels: { constant: string; label: string }[];
  overhead_ns: Figures<'irq' | 'kernel' | 'user'>;
  floor_ns: Figures<Wait>;
  lateness_ns: ByWait<Summary>;
  histogram: ByWait<Histogram>;
  curve: ByWait<{ before?: Point[]; after?: Point[] }>;
  model: ByWait<{ good?: boolean; text?: string }>;
  verification: Verification;
  rate: Figures<'ppm' | 'bound_ppm' | 'seconds'>;
  breakdown_ns: Figures<'arm' | 'entry' | 'wake'>;
  cost_ns: Record<string, number>;
  condition_ns: Record<string, number>;
  wait_ns: Record<string, Summary>;
  spread: Figures<'units' | 'set_min' | 'set_max' | 'total_min' | 'total_max'>;
  periodic: Periodic[];
  warnings: string[];
  alerts: string[];
}

interface Recipe {
  name: string;
  usual?: boolean;
  text?: string;
  hint?: string;
  call?: string;
  why_not?: string;
}

interface Recipes { recipes?: Recipe[]; why_not?: string; cure?: string }
interface Baking { taken?: number; leads?: Recipes; constants?: Recipes }

interface Board { name: string; clocks: { name: string; profiles: Profile[] }[] }

interface Unit {
  name: string;
  link?: string;
  board?: string;
  origin: string;
  dialect: string;
  last?: Run;
  last_conclusive?: Run;
}

interface Progress { stage: string; fraction: number; eta_s?: number }

interface Job {
  kind?: string;
  clock?: string;
  quick?: boolean;
  trial?: boolean;
  marker?: boolean;
  rate_seconds?: number;
  adjust?: Constants;
}

interface GateCheck {
  name: string;
  outcome: string;
  message: string;
  baseline_ns?: number;
  measured_ns?: number;
  limit_ns?: number;
}

interface GateClock {
  board: string;
  clock: string;
  baseline_build?: string;
  baseline_revision?: number;
  checks: GateCheck[];
}

interface Run {
  id: number;
  kind: string;
  status: string;
  unit?: string;
  board?: string;
  origin: string;
  request: Job & { scheduled?: boolean; name?: string; flash?: string; upload?: object };
  retracted_at?: string;
  retracted_by?: string;
  requested_by?: string;
  created_at: string;
  started_at?: string;
  finished_at?: string;
  attempts: number;
  progress?: Progress;
  error?: string;
  hint?: string;
  log?: string;
  gate?: string;
  gate_report?: { clocks: GateClock[] };
  samples_pruned?: boolean;
  warnings?: string[];
  warning_kinds?: string[];
  results?: Profile[];
}

interface Page<Item> { items: Item[]; next: string | null }

// The page's own.

type Content = Node | string | false | undefined | Content[];
type Tone = 'good' | 'warn' | 'bad' | 'busy' | 'plain';
type Query = Record<string, string | number | undefined>;
interface Route { path: string[]; query: Record<string, string | undefined> }

interface Drawing { title: string; content: Content }

/** `load` fetches plain data, and `show` draws it: again only when the data has changed. */
interface View<Data> {
  load(route: Route): Promise<Data>;
  show(data: Data): Drawing;
}

/** Chart.js 3. Debian's package has no declarations. */
declare class Chart {
  constructor(canvas: HTMLCanvasElement, config: object);
  static defaults: { color: string; borderColor: string; font: { family: string } };
  ctx: CanvasRenderingContext2D;
  chartArea: { left: number; right: number; top: number; bottom: number };
  scales: Record<string, { getPixelForValue(value: number): number }>;
  destroy(): void;
}
