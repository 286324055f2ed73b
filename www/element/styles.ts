/** Constructed sheets are shared by all widgets of a document, and a strict Content Security Policy allows them. */
const sheets = new WeakMap<Document, Map<string, CSSStyleSheet>>();

/** Adds a style sheet to a document or a shadow root, once. */
export function adoptStyles(root: Document | ShadowRoot, text: string): void {
  const page = root.ownerDocument ?? root;
  // A template's document has no window, and shows nothing.
  if (!page.defaultView) return;
  const known = sheets.get(page) ?? new Map<string, CSSStyleSheet>();
  const sheet = known.get(text) ?? new page.defaultView.CSSStyleSheet();
  if (!known.has(text)) sheet.replaceSync(text);
  sheets.set(page, known.set(text, sheet));
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}
