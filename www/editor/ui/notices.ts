// Messages over the view. Good news fades, and a problem stays until it is dismissed, replaced or put right.
import { h, icon, iconButton } from './dom.ts';
import { messageOf } from './messages.ts';

const NEWS_MS = 3500;

export class Notices {
  readonly #news = h('div', { role: 'status' });
  readonly #problem = h('div', { role: 'alert' });
  readonly #waiting = h('div', { 'aria-live': 'polite' });
  readonly element = h('div', { class: 'notices' }, this.#problem, this.#news, this.#waiting);
  #timer: ReturnType<typeof setTimeout> | undefined;

  tell(text: string): void {
    clearTimeout(this.#timer);
    this.#news.replaceChildren(h('div', { class: 'notice card' }, icon('check'), h('p', {}, text)));
    this.#timer = setTimeout(() => this.#news.replaceChildren(), NEWS_MS);
  }

  /** Says what the editor is waiting for, until the function that it returns is called. */
  wait(text: string): () => void {
    const card = this.#waiting.appendChild(h('div', { class: 'notice card waiting' }, icon('pulse'), h('p', {}, text)));
    return () => card.remove();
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

  /** Reports it under `title` if `work` fails. If it works, a problem of that title from before it began is over. */
  async guard(title: string, work: Promise<unknown>, explain = messageOf): Promise<void> {
    const earlier = this.#problem.firstElementChild;
    try {
      await work;
      if (earlier?.querySelector('strong')?.textContent === title) earlier.remove();
    } catch (error) {
      this.fail(title, explain(error));
    }
  }
}
