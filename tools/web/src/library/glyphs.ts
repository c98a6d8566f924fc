// Letters for the view's drawing code, from the browser's own fonts.
import type { Glyph } from './bridge';

/** As BRIDGE_MAX_GLYPH. */
const MAX_GLYPH = 512;

const SANS = 'system-ui, sans-serif';
const MONO = 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace';

let context: OffscreenCanvasRenderingContext2D | null = null;

/** `face` is an enum view_face: sans, bold sans, mono or bold mono. */
export function drawGlyph(face: number, size: number, character: number): Glyph | null {
  context ??= new OffscreenCanvas(MAX_GLYPH, MAX_GLYPH).getContext('2d', {
    willReadFrequently: true,
  });
  if (!context) return null;
  const text = String.fromCodePoint(character);
  context.font = `${face % 2 ? 700 : 400} ${size}px ${face < 2 ? SANS : MONO}`;
  const metrics = context.measureText(text);
  const left = Math.floor(-metrics.actualBoundingBoxLeft) - 1;
  const top = Math.floor(-metrics.actualBoundingBoxAscent) - 1;
  const width = Math.ceil(metrics.actualBoundingBoxRight) + 1 - left;
  const height = Math.ceil(metrics.actualBoundingBoxDescent) + 1 - top;
  if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_GLYPH) return null;
  context.clearRect(0, 0, width, height);
  context.fillText(text, -left, -top);
  const { data } = context.getImageData(0, 0, width, height);
  const coverage = Uint8Array.from({ length: width * height }, (_, i) => data[4 * i + 3] ?? 0);
  return { left, top, width, height, advance: Math.round(metrics.width), coverage };
}
