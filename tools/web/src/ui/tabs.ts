// A row of tabs over panels, of which one is shown.
import { button, h, isShown } from './dom';

export interface Panel {
  element: HTMLElement;
  /** Brings it up to date; called when it comes into sight. */
  refresh?: () => void;
}

export class Tabs<Name extends string> {
  readonly list = h('div', { role: 'tablist', class: 'tabs' });
  current: Name | null = null;
  onShow: (name: Name) => void = () => undefined;
  private readonly entries = new Map<Name, { tab: HTMLElement; panel: Panel }>();

  constructor(label: string) {
    this.list.setAttribute('aria-label', label);
    this.list.addEventListener('keydown', (event) => {
      const shown = [...this.entries.values()].map(({ tab }) => tab).filter(isShown);
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!by) return;
      const next = shown.at((shown.indexOf(event.target as HTMLElement) + by) % shown.length);
      next?.focus();
      next?.click();
    });
  }

  /** Gives the tab. The panel's element gets the class "current" while it is chosen. */
  add(name: Name, label: string, panel: Panel): HTMLElement {
    const tab = button(label, () => this.show(name), { role: 'tab', id: `tab-${name}` });
    panel.element.setAttribute('role', 'tabpanel');
    panel.element.setAttribute('aria-labelledby', tab.id);
    this.entries.set(name, { tab, panel });
    this.list.append(tab);
    return tab;
  }

  show(chosen: Name): void {
    if (chosen === this.current) return;
    this.current = chosen;
    for (const [name, { tab, panel }] of this.entries) {
      tab.setAttribute('aria-selected', String(name === chosen));
      tab.tabIndex = name === chosen ? 0 : -1;
      panel.element.classList.toggle('current', name === chosen);
    }
    this.onShow(chosen);
    this.refresh();
  }

  refresh(): void {
    if (this.current) this.entries.get(this.current)?.panel.refresh?.();
  }
}
