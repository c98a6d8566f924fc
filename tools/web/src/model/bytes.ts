// Bytes as text, and through compression.

export const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);
export const fromUtf8 = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export function toBase64(bytes: Uint8Array): string {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += 0x4000)
    pieces.push(String.fromCharCode(...bytes.subarray(at, at + 0x4000)));
  return btoa(pieces.join(''));
}

export function fromBase64(text: string): Uint8Array {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export function blobOf(content: string | Uint8Array, type = ''): Blob {
  return new Blob([content as BlobPart], { type });
}

/** Throws a RangeError as soon as the result passes the limit. */
export async function transform(
  bytes: Uint8Array,
  stream: CompressionStream | DecompressionStream,
  limit = Infinity,
): Promise<ArrayBuffer> {
  const reader = blobOf(bytes).stream().pipeThrough(stream).getReader();
  const pieces = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > limit) throw new RangeError();
    pieces.push(next.value);
  }
  return new Blob(pieces).arrayBuffer();
}
