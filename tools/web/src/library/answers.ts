// The parts of the library's JSON answers that the page reads.

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

export interface Diagnostic {
  severity: 'error' | 'warning' | 'note';
  file: string | null;
  line: number | null;
  column: number | null;
  end_column?: number | null;
  message: string;
}

/** After a failure, the JSON may hold nothing but the diagnostics. */
export interface Answer<Json = object> {
  status: number;
  json: Partial<Json> & { diagnostics?: Diagnostic[] };
  text: string;
  messages: string;
  files: NamedBytes[];
}

export interface Machine {
  name: string;
  pes: number;
  width: number;
  network: string;
}

export interface Stats {
  steps: number;
  array_instructions: number;
  routes: number;
  route_steps: number;
  bank_cycles: number;
  clocks: number;
  speedup: number;
  utilization: number;
}

export interface ProgramSymbol {
  name: string;
  kind: string;
  type?: string;
  size?: number;
  value?: number | string;
  shape?: [number, number] | null;
  file?: string | null;
  line?: number | null;
  column?: number | null;
}

export interface DataSymbol {
  name: string;
  space: string;
  size: number;
  shape: [number, number] | null;
  written: boolean;
}

export interface Assembly {
  machine: Machine;
  definitions: ProgramSymbol[];
  /** Also those that a load has reserved. Only if there is no error. */
  symbols: ProgramSymbol[];
}

export interface Point {
  file?: string;
  line?: number;
  watch?: string;
  condition?: string;
}

export interface Word {
  name: string;
  row?: number;
  text: string;
  changed: boolean;
  read?: boolean;
}

export interface WhyLink {
  place: string;
  pe?: number;
  value: number | string;
  how: 'initial' | 'set' | 'computed' | 'copied' | 'routed';
  step: number;
  instruction?: string;
  from?: { place: string; pe?: number };
  masked?: { step: number; instruction: string };
}

/** What the debugger says after a command. */
export interface Reply {
  step: number;
  status: 'paused' | 'halted' | 'fault' | 'limit' | 'interrupted' | 'error';
  file: string;
  line: number;
  outer_line: number;
  reason: string;
  fault: { message: string; line?: number };
  breakpoints: (Point & { number: number })[];
  dumps: Record<string, (number | string | null)[]>;
  shapes: Record<string, [number, number]>;
  symbols: DataSymbol[];
  registers: { fields: { index: number; limit: number; increment: number }[] };
  stats: Stats;
  output: string;
  why: WhyLink[];
  pe: { number: number; enabled: boolean; mode: string[]; registers: Word[]; memory: Word[] };
}

/** What the view says of the picture that it has drawn. */
export interface Scene {
  step: number;
  length: number;
  measured: boolean;
  faults: boolean;
  busy: boolean;
  playing: boolean;
  state: string;
  pe: number;
  row: number | null;
  show: string;
  follows: boolean;
  has_network: boolean;
  instruction: { text: string; caption: string; tag: string; colour: number; line: number };
  timeline: number[];
}

export function errorsOf(answer: Answer): string {
  const errors = answer.json.diagnostics?.filter((item) => item.severity === 'error') ?? [];
  return errors.map((item) => item.message).join('\n');
}
