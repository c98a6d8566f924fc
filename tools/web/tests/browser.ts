// Where the built page is, and the browser that opens it.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const PAGE = pathToFileURL(join(ROOT, 'build/web/illiac.html')).href;

/** $CHROMIUM, or else the first on the path. */
export function browserSettings(): { executablePath?: string; args: string[] } {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const places = ['chromium', 'google-chrome'].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  return {
    executablePath: process.env.CHROMIUM ?? places.find(existsSync),
    args: ['--disable-gpu', '--disable-quic'],
  };
}
