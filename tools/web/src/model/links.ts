// A project inside a link: JSON, compressed with zlib, in base64url.
import { t } from '../language';
import { fromBase64, fromUtf8, toBase64, transform, utf8 } from './bytes';
import { count, FormatError, parse, serialize, type Project } from './project';

/** Of the JSON in a link. */
const MAX_UNPACKED_BYTES = 32 << 20;

/** Of a link; Firefox opens none longer. */
export const MAX_LINK = 1_000_000;

/** A `set` command of the debugger, without that word, and the step at which it was given. */
export interface Edit {
  step: number;
  assignment: string;
}

export interface Moment {
  step: number;
  edits: Edit[];
}

export async function pack(project: Project, moment: Moment): Promise<string> {
  const packed = await transform(
    utf8(serialize(project, moment)),
    new CompressionStream('deflate'),
  );
  return toBase64(new Uint8Array(packed)).replace(
    /[+/=]/g,
    (c) => ({ '+': '-', '/': '_' })[c] ?? '',
  );
}

export async function unpack(text: string): Promise<{ project: Project; moment: Moment }> {
  try {
    const packed = fromBase64(text.replaceAll('-', '+').replaceAll('_', '/'));
    const json = await transform(packed, new DecompressionStream('deflate'), MAX_UNPACKED_BYTES);
    const { project, extras } = parse(fromUtf8(new Uint8Array(json)));
    const edits = (extras.edits as Edit[]).map((edit) => ({
      step: count(edit.step),
      assignment: String(edit.assignment),
    }));
    return { project, moment: { step: count(extras.step), edits } };
  } catch (error) {
    throw error instanceof FormatError ? error : damagedLink();
  }
}

export function damagedLink(): FormatError {
  return new FormatError(t('This link is damaged or cut short. Ask for the whole link again.'));
}
