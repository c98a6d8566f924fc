// The WebAssembly module as an object. bridge.c is the other half. This file needs no browser.
import createModule, { type Module } from 'illiac-module';
import type { Answer, NamedBytes, Scene } from './answers';

export interface Glyph {
  left: number;
  top: number;
  width: number;
  height: number;
  advance: number;
  coverage: Uint8Array;
}

export interface Host {
  progress(label: string, done: number, total: number): void;
  glyph(face: number, size: number, character: number): Glyph | null;
}

export interface Frame {
  scene: Scene;
  /** RGBA, or null if nothing was drawn. */
  pixels: Uint8ClampedArray<ArrayBuffer> | null;
}

export interface Canvas {
  width: number;
  height: number;
  density: number;
}

export type Gesture = 'press' | 'move' | 'release' | 'wheel';

/** As enum bridge_part and enum bridge_gesture. */
const PARTS = ['json', 'text', 'messages', 'file', 'pixels'] as const;
const GESTURES: Gesture[] = ['press', 'move', 'release', 'wheel'];

type Argument = number | string | Uint8Array;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Bridge {
  private parts: (NamedBytes & { part: (typeof PARTS)[number] | undefined })[] = [];
  private added: string[] = [];
  private readonly handle: number;

  static async start(code: WebAssembly.Module, host: Host): Promise<Bridge> {
    const module = await new Promise<Module>((resolve, reject) => {
      createModule({
        instantiateWasm(imports, receive) {
          WebAssembly.instantiate(code, imports).then(receive, reject);
          return {};
        },
      }).then(resolve, reject);
    });
    return new Bridge(module, host);
  }

  private constructor(
    private readonly module: Module,
    host: Host,
  ) {
    const emit = (part: number, name: number, at: number, size: number): void => {
      const bytes = module.HEAPU8.slice(at, at + size);
      this.parts.push({ part: PARTS[part], name: module.UTF8ToString(name), bytes });
    };
    const progress = (label: number, done: number, total: number): void => {
      host.progress(module.UTF8ToString(label), done, total);
    };
    const glyph = (face: number, size: number, character: number, metrics: number, at: number) => {
      const made = host.glyph(face, size, character);
      if (!made) return 0;
      module.HEAP32.set([made.left, made.top, made.width, made.height, made.advance], metrics / 4);
      module.HEAPU8.set(made.coverage, at);
      return 1;
    };
    this.handle = module._bridge_new(
      module.addFunction(emit, 'viiii'),
      module.addFunction(progress, 'vidd'),
      module.addFunction(glyph, 'iiiiii'),
    );
    if (!this.handle) throw new Error('out of memory');
  }

  /** Calls bridge_NAME. A string arrives there ended by a NUL, and bytes with their count. */
  private call(name: string, ...values: Argument[]): number {
    const blocks: number[] = [];
    const copy = (bytes: Uint8Array): number => {
      const block = this.module._malloc(bytes.length + 1);
      if (!block) throw new Error('out of memory');
      blocks.push(block);
      this.module.HEAPU8.set(bytes, block);
      this.module.HEAPU8[block + bytes.length] = 0;
      return block;
    };
    this.parts = [];
    const numbers = values.flatMap((value) => {
      if (typeof value === 'number') return [value];
      return typeof value === 'string'
        ? [copy(encoder.encode(value))]
        : [copy(value), value.length];
    });
    const result = this.module[`_bridge_${name}`]?.(this.handle, ...numbers) ?? 0;
    for (const block of blocks) this.module._free(block);
    return result;
  }

  private part(part: (typeof PARTS)[number]): string {
    return decoder.decode(this.parts.find((item) => item.part === part)?.bytes);
  }

  private answer(status: number): Answer {
    return {
      status,
      json: JSON.parse(this.part('json') || '{}') as object,
      text: this.part('text'),
      messages: this.part('messages'),
      files: this.parts.filter((item) => item.part === 'file'),
    };
  }

  /** A command line, which can read these files and no others. "debug" starts the debugger. */
  request(words: string[], files: NamedBytes[] = []): Answer {
    for (const name of this.added.splice(0)) this.call('add_file', name, 0, 0);
    for (const file of files) {
      if (!this.call('add_file', file.name, file.bytes)) throw new Error(this.part('messages'));
      this.added.push(file.name);
    }
    const joined = words.map((word) => word.replaceAll('\0', '') + '\0').join('');
    return this.answer(this.call('request', joined, words.length));
  }

  debug(line: string): Answer {
    return this.answer(this.call('debug', line));
  }

  /** The lines that a debugger command could become. */
  complete(line: string): string[] {
    const start = this.call('complete', line);
    const head = decoder.decode(encoder.encode(line).subarray(0, start));
    return this.part('text')
      .split('\n')
      .flatMap((word) => (word ? [head + word] : []));
  }

  /** `text` is the file in UTF-8, unless `messages` says why it is not text. */
  decode(bytes: Uint8Array): Answer {
    return this.answer(this.call('decode', bytes));
  }

  /** `text` is the table or picture as plain CSV, unless `messages` says why not. */
  table(name: string, bytes: Uint8Array): Answer {
    return this.answer(this.call('table', name, bytes));
  }

  /** Tells the view that the debugger has moved, or changed a word. */
  sync(): void {
    this.call('sync');
  }

  /** Changes a setting of the view; gives the reason if it is refused. */
  set(key: string, value: string): string {
    this.call('set', key, value);
    return this.part('messages');
  }

  play(playing: boolean): void {
    this.call('play', Number(playing));
  }

  /** In pixels of the canvas. For the wheel, `x` is the number of notches. */
  gesture(gesture: Gesture, x: number, y: number): void {
    this.call('gesture', GESTURES.indexOf(gesture), x, y);
  }

  /** Lets time pass, and draws if there is a canvas. Null if no program is open. */
  frame(seconds: number, canvas: Canvas | null): Frame | null {
    if (!this.call('frame', seconds, canvas?.width ?? 0, canvas?.height ?? 0, canvas?.density ?? 1))
      return null;
    const pixels = this.parts.find((item) => item.part === 'pixels')?.bytes.buffer;
    return {
      scene: JSON.parse(this.part('json')) as Scene,
      pixels: pixels ? new Uint8ClampedArray(pixels as ArrayBuffer) : null,
    };
  }
}
