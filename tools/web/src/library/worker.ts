// A worker's whole script. Its first message is the compiled module, and the rest are calls.
import { Bridge, type Frame } from './bridge';
import { drawGlyph } from './glyphs';

export interface Call {
  method: keyof Bridge;
  values: unknown[];
}

export type Report =
  { result: unknown } | { failure: string } | { label: string; done: number; total: number };

const PROGRESS_MILLISECONDS = 50;

let bridge: Promise<Bridge> | undefined;
let reported = 0;

function report(message: Report, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

function progress(label: string, done: number, total: number): void {
  if (performance.now() - reported < PROGRESS_MILLISECONDS) return;
  reported = performance.now();
  report({ label, done, total });
}

async function obey(started: Promise<Bridge>, { method, values }: Call): Promise<void> {
  try {
    const target = await started;
    const result = (target[method] as (...values: unknown[]) => unknown)(...values);
    const pixels = method === 'frame' && (result as Frame | null)?.pixels;
    report({ result }, pixels ? [pixels.buffer] : []);
  } catch (error) {
    report({ failure: error instanceof Error ? error.message : String(error) });
  }
}

onmessage = ({ data }: MessageEvent<WebAssembly.Module | Call>) => {
  if (bridge) void obey(bridge, data as Call);
  else bridge = Bridge.start(data, { progress, glyph: drawGlyph });
};
