import { recall, remember } from '../model/storage';

/** Makes a box keep its value from one visit to the next. */
export function remembered<Box extends HTMLInputElement | HTMLSelectElement>(
  key: string,
  box: Box,
): Box {
  box.value = recall(`form.${key}`) ?? box.value;
  box.addEventListener('change', () => remember(`form.${key}`, box.value));
  return box;
}
