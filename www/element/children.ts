// Watches the author's content, and mends what a parser has made of it.
import type { WidgetContext } from './widget.ts';

const PARTS = 'terrain-stop, terrain-marker';
/** Markdown wraps them in paragraphs, and HTML nests whatever follows a tag that closes itself. */
const ACCIDENTAL_PARENTS = `p, ${PARTS}`;
/** No text for a failed script holds these, so they are the rest of the page. */
const PAGE_CONTENT = ':scope > :is(h1, h2, h3, section, footer, endless-terrain)';

/** The element's children of a tag name. */
export const childrenNamed = (host: Element, name: string): Element[] => [...host.querySelectorAll(`:scope > ${name}`)];

export function children(widget: WidgetContext): void {
  const { host, signal } = widget;
  const reported = new WeakSet<Element>();
  const refuse = (node: Element, why: string) => {
    if (!reported.has(node)) widget.report('content', why);
    reported.add(node);
  };

  /** Only a direct child can be slotted. The last is moved first, which keeps their order. */
  function hoist(): void {
    for (const part of [...host.querySelectorAll(`:scope > * :is(${PARTS})`)].reverse()) {
      let top = part.parentElement as Element;
      while (top.parentElement !== host && top.matches(ACCIDENTAL_PARENTS)) top = top.parentElement as Element;
      if (top.matches(ACCIDENTAL_PARENTS)) top.after(part);
      else refuse(part, `<${part.localName}> must be a child of <endless-terrain>, but is inside <${top.localName}>`);
    }
    if (host.querySelector(PAGE_CONTENT)) {
      refuse(host, '<endless-terrain> holds the rest of the page, and hides it. In HTML it needs an end tag, not "/>"');
    }
  }

  const observer = new MutationObserver((records) => {
    if (records.every(({ type, target }) => type === 'attributes' && target === host)) return;
    hoist();
    observer.takeRecords();
    widget.notify('children');
  });
  hoist();
  observer.observe(host, { childList: true, attributes: true, subtree: true });
  signal.addEventListener('abort', () => observer.disconnect());
}
