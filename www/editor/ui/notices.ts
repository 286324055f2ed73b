// One message at a time over the view. Good news fades, and a problem stays until it is dismissed or replaced.
import { nameImagesIn } from '../state/images.ts';
import { h, icon, iconButton } from './dom.ts';

const NEWS_MS = 3500;

/** An error's message, or the text itself. */
export function messageOf(error: unknown): string {
  return nameImagesIn(String((error as Partial<Error> | undefined)?.message ?? error));
}

export class Notices {
  readonly #news = h('div', { role: 'status' });
  readonly #problem = h('div', { role: 'alert' });
  readonly element = h('div', { class: 'notices' }, this.#problem, this.#news);
  #timer: ReturnType<typeof setTimeout> | undefined;

  tell(text: string): void {
    this.clear();
    this.#news.append(h('div', { class: 'notice card' }, icon('check'), h('p', {}, text)));
    this.#timer = setTimeout(() => this.clear(), NEWS_MS);
  }

  fail(title: string, error: unknown): void {
    this.clear();
    const text = h('p', {}, h('strong', {}, title), ' ', messageOf(error));
    const dismiss = iconButton('Dismiss', 'close', () => this.clear());
    this.#problem.append(h('div', { class: 'notice card problem' }, icon('alert'), text, dismiss));
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#news.replaceChildren();
    this.#problem.replaceChildren();
  }

  /** Reports it under `title` if `work` fails. If it works, an earlier problem of that title is over. */
  async guard(title: string, work: Promise<unknown>): Promise<void> {
    try {
      await work;
      if (this.#problem.querySelector('strong')?.textContent === title) this.clear();
    } catch (error) {
      this.fail(title, error);
    }
  }
}
