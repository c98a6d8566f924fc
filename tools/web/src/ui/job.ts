// A request that may take long: it has a worker to itself, a progress bar and a Stop button.
import { t } from '../language';
import type { Answer, NamedBytes } from '../library/answers';
import { Library, Stopped } from '../library/client';
import { button, h } from './dom';

/** A job that ends sooner than this shows no bar. */
const PATIENCE = 150;

const libraries = new Map<string, Library>();

export class Job {
  private readonly bar = h('progress', { 'aria-label': t('Progress') });
  private readonly library: Library;
  private requests = 0;
  readonly element = h(
    'div',
    { class: 'job', hidden: true },
    this.bar,
    button(t('Stop'), () => this.library.cancel()),
  );

  /** Jobs of the same name share their worker. */
  constructor(name: string) {
    this.library = libraries.get(name) ?? new Library();
    libraries.set(name, this.library);
    this.library.onProgress = (done, total) => {
      if (total > 0) this.bar.value = done / total;
    };
  }

  /** Replaces the request that is running. Null if it was itself stopped or replaced. */
  async request<Json>(words: string[], files: NamedBytes[] = []): Promise<Answer<Json> | null> {
    const turn = ++this.requests;
    if (!this.element.hidden) this.library.cancel();
    this.bar.removeAttribute('value');
    const timer = setTimeout(() => (this.element.hidden = false), PATIENCE);
    try {
      const answer = await this.library.request<Json>(words, files);
      return turn === this.requests ? answer : null;
    } catch (error) {
      if (error instanceof Stopped) return null;
      throw error;
    } finally {
      clearTimeout(timer);
      if (turn === this.requests) this.element.hidden = true;
    }
  }
}
