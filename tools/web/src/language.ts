// The interface's language. Each English text is its own key, so that a missing translation is a
// type error.
import { chinese } from './chinese';
import { recall } from './model/storage';

export type Language = 'en' | 'zh';
export type Phrase = keyof typeof chinese;

let current: Language | undefined;

export function language(): Language {
  const wanted = (): string =>
    new URLSearchParams(location.search).get('lang') ?? recall('language') ?? navigator.language;
  return (current ??= wanted().startsWith('zh') ? 'zh' : 'en');
}

export function setLanguage(chosen: Language): void {
  current = chosen;
}

/** {0}, {1}, … stand for the values. */
export function t(phrase: Phrase, ...values: (string | number)[]): string {
  return (language() === 'zh' ? chinese[phrase] : phrase).replace(/\{(\d)\}/g, (_, i: string) => {
    const value = values[Number(i)] ?? '';
    return typeof value === 'number' ? grouped(value) : value;
  });
}

export const grouped = (value: number): string => value.toLocaleString('en-US');
