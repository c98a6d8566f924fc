// Puts the page, its worker and the WebAssembly module into one HTML file.
//
//     node bundle.js FOLDER
//
// FOLDER is where tools/web/build has put the libraries and the module.
import { build } from 'esbuild';
import { Buffer } from 'node:buffer';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { argv } from 'node:process';
import { fileURLToPath, URL } from 'node:url';
import { gzipSync } from 'node:zlib';

const MAX_BYTES = 3_000_000;

const here = fileURLToPath(new URL('.', import.meta.url));
const folder = resolve(argv[2]);
const module = join(folder, 'wasm/tools/web/module');
const packages = new Set();

async function bundle(entry, options = {}) {
  const { outputFiles, metafile } = await build({
    entryPoints: [join(here, entry)],
    alias: { 'illiac-module': `${module}.js` },
    loader: { '.asm': 'text', '.md': 'text' },
    target: ['chrome111', 'firefox121', 'safari16.4'],
    charset: 'utf8',
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    ...options,
  });
  for (const path of Object.keys(metafile.inputs))
    packages.add(/^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  return outputFiles[0].text;
}

/** Of all that the page contains. Packages with the same text share it. */
function licences() {
  const texts = new Map();
  for (const path of [...packages].filter(Boolean)) {
    const file = ['LICENSE', 'LICENSE.md'].map((name) => join(path, name)).find(existsSync);
    const text = readFileSync(file, 'utf8');
    texts.set(text, [...(texts.get(text) ?? []), path.replace(/^.*node_modules\//, '')]);
  }
  const sections = [...texts].map(([text, names]) => `==== ${names.join(', ')} ====\n\n${text}`);
  const notices = [join(here, 'NOTICE'), join(folder, 'libraries/NOTICES')];
  const all = [...notices.map((file) => readFileSync(file, 'utf8')), ...sections].join('\n');
  return all.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

const worker = await bundle('src/library/worker.ts');
const script = await bundle('src/main.ts', { define: { WORKER_SOURCE: JSON.stringify(worker) } });
const hash = createHash('sha256').update(script).digest('base64');
const parts = {
  POLICY: [
    "default-src 'none'",
    `script-src 'sha256-${hash}' 'wasm-unsafe-eval'`,
    'worker-src blob:',
    "style-src 'unsafe-inline'",
    'img-src data:',
    "form-action 'none'",
    "base-uri 'none'",
  ].join('; '),
  STYLE: await bundle('src/style/index.css'),
  MODULE: gzipSync(readFileSync(`${module}.wasm`), { level: 9 }).toString('base64'),
  LICENCES: licences(),
  SCRIPT: script,
};
const page = readFileSync(join(here, 'index.html'), 'utf8').replace(
  /@([A-Z]+)@/g,
  (_, name) => parts[name],
);
const size = Buffer.byteLength(page);
if (size > MAX_BYTES) throw new Error(`the page has ${size} bytes, and the limit is ${MAX_BYTES}`);
writeFileSync(join(folder, 'illiac.html'), page);

// The same module as a command, for tests.
writeFileSync(
  join(folder, 'illiac.cjs'),
  await bundle('tests/command.ts', {
    platform: 'node',
    target: 'node20',
    banner: { js: '#!/usr/bin/env node' },
  }),
  { mode: 0o755 },
);
