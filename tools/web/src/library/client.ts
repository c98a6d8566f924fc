// The page's side of a worker that runs the library.
import { fromBase64, transform } from '../model/bytes';
import type { Answer, NamedBytes } from './answers';
import type { Bridge } from './bridge';
import type { Call, Report } from './worker';

/** What a call is rejected with when its worker has been stopped on purpose. */
export class Stopped extends Error {}

async function compile(): Promise<WebAssembly.Module> {
  const packed = fromBase64(document.getElementById('module')?.textContent ?? '');
  return WebAssembly.compile(await transform(packed, new DecompressionStream('gzip')));
}

export const compiled = compile();
const script = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));

/** Calls are answered in order. The worker starts on the first, and again after a stop. */
export class Library {
  onProgress: (done: number, total: number) => void = () => undefined;
  private worker: Worker | null = null;
  private waiting: { resolve(result: unknown): void; reject(error: Error): void }[] = [];

  async call<Method extends keyof Bridge>(
    method: Method,
    ...values: Parameters<Bridge[Method]>
  ): Promise<ReturnType<Bridge[Method]>> {
    const code = await compiled;
    const worker = (this.worker ??= this.start(code));
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      worker.postMessage({ method, values } satisfies Call);
    });
  }

  request<Json>(words: string[], files: NamedBytes[] = []): Promise<Answer<Json>> {
    return this.call('request', words, files);
  }

  /** Abandons the calls that have not been answered, if there are any. */
  cancel(): void {
    if (this.waiting.length > 0) this.end(new Stopped());
  }

  private start(code: WebAssembly.Module): Worker {
    const worker = new Worker(script);
    worker.postMessage(code);
    worker.onerror = (event) => this.end(new Error(event.message));
    worker.onmessage = ({ data }: MessageEvent<Report>) => {
      if (worker !== this.worker) return;
      if ('result' in data) this.waiting.shift()?.resolve(data.result);
      else if ('failure' in data) this.end(new Error(data.failure));
      else this.onProgress(data.done, data.total);
    };
    return worker;
  }

  private end(reason: Error): void {
    this.worker?.terminate();
    this.worker = null;
    for (const call of this.waiting.splice(0)) call.reject(reason);
  }
}

/** For requests that end quickly: checking a source, reading a table, listing the examples. */
export const helper = new Library();
