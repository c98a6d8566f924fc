// Line drawings on a grid of 20 by 20.

const PATHS = {
  run: 'M6 4l10 6-10 6z',
  stop: 'M5 5h10v10H5z',
  play: 'M10 2.5a7.5 7.5 0 100 15 7.5 7.5 0 000-15zM8.5 7l4.5 3-4.5 3z',
  restart: 'M5 4v12M15 4l-7 6 7 6z',
  reverse: 'M10 5l-5 5 5 5M16 5l-5 5 5 5',
  back: 'M12.5 4.5L7 10l5.5 5.5',
  step: 'M7.5 4.5L13 10l-5.5 5.5',
  over: 'M3 11a7 6 0 0113.5-1M17 5.5V10h-4.5M10 14.5v1',
  close: 'M5 5l10 10M15 5L5 15',
  add: 'M10 4v12M4 10h12',
  less: 'M4 10h12',
  more: 'M4 10h.5M9.75 10h.5M15.5 10h.5',
  open: 'M2.5 15.5v-11h5l2 2h8v9z',
  download: 'M10 3v10M6 9l4 4 4-4M4 16.5h12',
  upload: 'M10 13V3M6 7l4-4 4 4M4 16.5h12',
  edit: 'M3.5 16.5l1-4 9-9 3 3-9 9z',
  trash: 'M4 6h12M8 6V3.5h4V6M5.5 6l1 10.5h7l1-10.5',
  share: 'M8.5 11.5l3-3M9 5.5l1-1a3.9 3.9 0 015.5 5.5l-1 1M11 14.5l-1 1A3.9 3.9 0 014.5 10l1-1',
  theme: 'M16.5 12A7 7 0 018 3.5a7 7 0 108.5 8.5z',
  help: 'M7 7.5a3 3 0 114.5 2.6c-1 .6-1.5 1-1.5 2.4M10 16v.1',
  machine: 'M5 5h10v10H5zM8 2v3M12 2v3M8 15v3M12 15v3M2 8h3M2 12h3M15 8h3M15 12h3',
  check: 'M4 10.5l4 4 8-9',
};

export type IconName = keyof typeof PATHS;

const SVG = 'http://www.w3.org/2000/svg';

export function icon(name: IconName): SVGElement {
  const picture = document.createElementNS(SVG, 'svg');
  picture.setAttribute('viewBox', '0 0 20 20');
  picture.setAttribute('aria-hidden', 'true');
  picture.setAttribute('class', `glyph ${name}`);
  picture.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', PATHS[name]);
  return picture;
}
