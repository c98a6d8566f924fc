// What bundle.js supplies.

declare module 'illiac-module' {
  export interface Module {
    HEAPU8: Uint8Array;
    HEAP32: Int32Array;
    UTF8ToString(at: number): string;
    addFunction(callback: (...values: number[]) => unknown, signature: string): number;
    _malloc(size: number): number;
    _free(at: number): void;
    _bridge_new(emit: number, progress: number, glyph: number): number;
    [name: `_bridge_${string}`]: (...values: number[]) => number;
  }
  export default function createModule(settings: {
    instantiateWasm(
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance) => void,
    ): object;
  }): Promise<Module>;
}

declare module '*.asm' {
  const text: string;
  export default text;
}

declare module '*.md' {
  const text: string;
  export default text;
}

/** The worker's script. */
declare const WORKER_SOURCE: string;
