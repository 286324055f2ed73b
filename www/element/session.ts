// Travellers and shared sessions. Their code is fetched only for a page that has a `room` or asks for the session.
import type { Session } from '../session/session.ts';
import { keywordIn } from './options.ts';
import type { Threading } from './types.ts';
import type { WidgetContext } from './widget.ts';

export interface SessionCommands {
  session(): Promise<Session>;
}

/** What the attributes ask for. The widget's `session` event says that it has changed. */
export interface SessionOptions {
  /** The relay's URL. */
  room: string | undefined;
  threading: Threading;
}

function roomUrl(text: string | undefined): string | undefined {
  if (!text) return undefined;
  // A bare name is a room on the page's own host.
  const address = /^[^/:.?#]+$/.test(text) ? `/room/${encodeURIComponent(text)}` : text;
  const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : undefined;
  if (!url || !/^(ws|http)s?:$/.test(url.protocol) || url.href.includes('#')) {
    throw new Error(
      `room must be a URL such as wss://example.com/room/name, or a name on a served page, not "${text}"`,
    );
  }
  return url.href.replace(/^http/, 'ws');
}

export function session(widget: WidgetContext): SessionCommands {
  const options: SessionOptions = { room: undefined, threading: 'single' };
  let opening: Promise<Session> | undefined;

  function open(): Promise<Session> {
    opening ??= import('../session/session.ts').then(({ openSession }) => openSession(widget, options));
    return opening.catch((error) => {
      opening = undefined;
      throw error;
    });
  }

  function refresh(): void {
    widget.notify('session');
    if (opening || !widget.world || !options.room) return;
    open().catch((error) => widget.signal.aborted || widget.report('session', error));
  }

  widget.on('world', refresh);
  widget.watch('threading', (text) => {
    options.threading = keywordIn('threading', text, ['single', 'net', 'split']);
    refresh();
  });
  widget.watch('room', (text) => {
    options.room = roomUrl(text?.trim());
    refresh();
  });
  return { session: open };
}
