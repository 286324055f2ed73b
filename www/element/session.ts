// Travellers and shared sessions. Their code is fetched only for a page that has a `room` or asks for the session.
import type { Session } from '../session/session.ts';
import type { Stage } from './stage.ts';

export interface SessionCommands {
  session(): Promise<Session>;
}

export function session(stage: Stage): SessionCommands {
  let opening: Promise<Session> | undefined;

  function open(): Promise<Session> {
    opening ??= import('../session/session.ts').then(({ openSession }) => openSession(stage));
    return opening.catch((error) => {
      opening = undefined;
      throw error;
    });
  }

  function joinRoom(): void {
    if (opening || !stage.world || !stage.host.getAttribute('room')?.trim()) return;
    open().catch((error) => stage.signal.aborted || stage.report('session', error));
  }

  stage.on('world', joinRoom);
  stage.watch('room', joinRoom);
  return { session: open };
}
