// Telling the interface that something has changed.

let generation = 0;

/** Drops every listener added by `on`, before the interface is built again. */
export function forgetListeners(): void {
  generation++;
}

export class Signal<Value = void> {
  private listeners: { listener: (value: Value) => void; generation: number }[] = [];

  /** For the interface. */
  on(listener: (value: Value) => void): void {
    this.listeners.push({ listener, generation });
  }

  /** For what lasts as long as the page. */
  always(listener: (value: Value) => void): void {
    this.listeners.push({ listener, generation: Infinity });
  }

  emit(value: Value): void {
    this.listeners = this.listeners.filter((item) => item.generation >= generation);
    for (const { listener } of this.listeners) listener(value);
  }
}

/** Something that the user must be told, whatever screen is shown. */
export const notices = new Signal<string>();

/** Runs a job now or, if it is already running, once more afterwards. */
export function coalesce(job: () => Promise<void>): () => void {
  let running = false;
  let wanted = false;
  const run = (): void => {
    wanted = running;
    if (running) return;
    running = true;
    void job().finally(() => {
      running = false;
      if (wanted) run();
    });
  };
  return run;
}
