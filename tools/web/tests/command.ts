// The WebAssembly module as a command, so that any test of `illiac` can be run on it under node.
// It is given the files of the current folder, and what it writes is put there.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Answer } from '../src/library/answers';
import { Bridge } from '../src/library/bridge';

async function main(given: string[]): Promise<number> {
  const code = await WebAssembly.compile(
    readFileSync(join(__dirname, 'wasm/tools/web/module.wasm')),
  );
  const bridge = await Bridge.start(code, { progress: () => undefined, glyph: () => null });
  const names = readdirSync('.', { recursive: true, encoding: 'utf8' });
  const files = names
    .filter((name) => statSync(name).isFile())
    .map((name) => ({ name, bytes: readFileSync(name) }));
  const input = process.stdin.isTTY ? Buffer.of() : readFileSync(0);
  const show = (answer: Answer): void => {
    process.stdout.write(
      given.includes('--json') ? `${JSON.stringify(answer.json)}\n` : answer.text,
    );
    process.stderr.write(answer.messages);
    for (const { name, bytes } of answer.files) writeFileSync(name, bytes);
  };

  let answer = bridge.request(given, [...files, { name: '-', bytes: input }]);
  show(answer);
  const isOpen = given[0] === 'debug' && answer.status === 0 && !given.includes('--batch');
  for (const line of isOpen ? input.toString().replace(/\n$/, '').split('\n') : []) {
    answer = bridge.debug(line);
    while ((answer.json as { reason?: string }).reason === 'interrupted')
      answer = bridge.debug('resume');
    show(answer);
  }
  return answer.status;
}

void main(process.argv.slice(2)).then((status) => (process.exitCode = status));
