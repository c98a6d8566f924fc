// The WebAssembly module, under node, against the native command.
import { expect, test } from '@playwright/test';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { ROOT } from './browser';

const NATIVE = `${ROOT}/build/illiac`;

const COMMANDS = [
  'run gauss.asm --stats --profile',
  'run life.asm --pes 1024 --stats',
  'run banks.asm --stats',
  'run overflow.asm',
  'run edges.asm --load PICTURE=data/shapes.pgm --pes 100 --stats',
  'run matrix_add_any.asm --sweep pes=1,7,64',
  'run sum.asm --machine cm2 --stats',
  'run sum.asm --net omega --pes 7',
  'grade labs/3-sum/lab.json labs/3-sum/starter.asm',
  'net permute benes:16 reverse',
  'net info dragonfly:4,8,4',
  'net sim mesh:4x4 --load 0.2 --routing min,valiant',
  'quiz trace --seed 张三',
];

function answer(program: string, command: string): object {
  const options = { cwd: `${ROOT}/programs`, encoding: 'utf8', input: '' } as const;
  const { status, stdout, stderr } = spawnSync(program, command.split(' '), options);
  return { status, stdout, stderr };
}

for (const command of COMMANDS)
  test(command, () => {
    test.skip(!existsSync(NATIVE), 'build/illiac has not been built');
    expect(answer(`${ROOT}/build/web/illiac.cjs`, command)).toEqual(answer(NATIVE, command));
  });
