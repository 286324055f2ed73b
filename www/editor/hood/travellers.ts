// Travellers to put on the ground, and the threads that their simulation runs on.
import type { Session } from '../../session/session.ts';
import type { Point } from '../../world.ts';
import { groundAhead, overview, viewOf } from '../state/terrain.ts';
import { optionsOf, segmented } from '../ui/controls.ts';
import { button, h } from '../ui/dom.ts';
import type { Form } from '../ui/form.ts';
import { plural } from '../ui/format.ts';
import { notedSection } from '../ui/sections.ts';

const MODES = {
  single: 'Logic and network share the page’s thread.',
  net: 'The network has a worker of its own.',
  split: 'Logic and network each have a worker.',
};
const COLOURS = ['#ff6b57', '#ffd479', '#6cc7f0', '#f59ac0', '#ffffff'];
/** In metres: how far ahead a party appears, and how far it spreads for each traveller's square root. */
const REACH = 600;
const SPREAD = 14;
/** Metres a second: a run, which shows from the air. */
const SPEED = 9;

export function travellers({ store, notices }: Form): HTMLElement[] {
  const { terrain } = store;
  let session: Session | undefined;
  /** Reading the list parses it, so its length is kept here. */
  let total = 0;

  /** A random spot within `radius` of `center`, on land if a few tries find any. */
  function near(center: Point, radius: number): Point {
    const { world } = store;
    const spots = Array.from({ length: 6 }, () => {
      const [angle, reach] = [Math.random() * 2 * Math.PI, Math.sqrt(Math.random()) * radius];
      return { x: center.x + Math.cos(angle) * reach, z: center.z + Math.sin(angle) * reach };
    });
    return spots.find(({ x, z }) => !world.waterAt(x, z)) ?? center;
  }

  /** Each walks to a spot near `goal`, and plants a flag there. */
  async function send(party: Session, ids: number[], goal: Point, radius: number): Promise<void> {
    const order = (id: number) => party.order(id, [{ walk: near(goal, radius) }, { flag: true }]);
    const failures = (await Promise.allSettled(ids.map(order))).flatMap((outcome) =>
      outcome.status === 'rejected' && outcome.reason.code !== 'traveller' ? [outcome.reason] : [],
    );
    const fault = failures.find(({ code }) => code !== 'unreachable');
    if (fault) throw fault;
    if (failures.length > 0) notices.tell(`${ids.length - failures.length} of ${ids.length} found a way over land`);
  }

  async function add(count: number): Promise<void> {
    const [center, radius] = [groundAhead(terrain, REACH), SPREAD * Math.sqrt(count)];
    const party = await terrain.session();
    session = party;
    if (total === 0) terrain.flyTo(overview(store.world, center, 2.5 * radius, viewOf(terrain).heading));
    const join = (_: unknown, at: number) =>
      party.add({ ...near(center, radius), speed: SPEED, color: COLOURS[at % COLOURS.length] });
    const ids = await Promise.all(Array.from({ length: count }, join)).finally(() => {
      total = party.travellers.length;
    });
    await send(party, ids, center, 2 * radius);
  }

  async function gather(goal: Point): Promise<void> {
    const ids = session?.travellers.map(({ id }) => id) ?? [];
    if (session) await send(session, ids, goal, (SPREAD / 3) * Math.sqrt(ids.length));
  }

  async function clear(): Promise<void> {
    await session?.clear();
    total = 0;
  }

  const attempt = (work: Promise<void>) => notices.guard('The travellers could not do that', work);
  terrain.addEventListener('walkrequest', (event) => {
    if (total === 0) return;
    event.preventDefault();
    attempt(gather(event.detail));
  });

  const status = () => {
    if (!session || total === 0) return 'Add some, then double-click the ground to send them there.';
    const hash = session.checkpoint ? ` · hash ${session.checkpoint.hash.slice(0, 8)}` : '';
    return `${plural(total, 'traveller')} · ${session.threading} · tick ${session.tick}${hash}`;
  };
  const mode = { get: () => terrain.threading, set: (name: string) => terrain.setAttribute('threading', name) };
  const buttons = h(
    'div',
    { class: 'buttons' },
    ...[10, 200].map((count) => button(`Add ${count}`, () => attempt(add(count)))),
    button('Clear', () => attempt(clear())),
  );
  return [
    notedSection(
      'Thread mode',
      segmented('Thread mode', optionsOf(Object.keys(MODES)), mode),
      () => MODES[terrain.threading],
    ),
    notedSection('Travellers', buttons, status),
  ];
}
