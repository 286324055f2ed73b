import type { Changes, View } from './types.ts';

/** A settings object before it is checked. */
export type Fields = Record<string, unknown>;

type Change = [path: string, value: unknown];

/** No setting lies deeper, and a cyclic object has to end somewhere. */
const MAX_DEPTH = 8;

/** A change for each value within objects, which merge, so that two changes clash only if their paths do. */
function leaves([path, value]: Change, depth = 0): Change[] {
  const fields = depth < MAX_DEPTH && value?.constructor === Object ? Object.entries(value) : [];
  if (fields.length === 0) return [[path, value]];
  return fields.flatMap(([name, field]) => leaves([`${path}.${name}`, field], depth + 1));
}

/**
 * Changes that do what `earlier` and then `later` do. One that undoes others takes the first one's place, because a
 * list grows only in order. A preset keeps only the seed.
 */
function followedBy(earlier: Change[], later: Change[]): Change[] {
  let all = later.some(([path]) => path === 'preset') ? earlier.filter(([path]) => path === 'seed') : earlier;
  for (const change of later) {
    const [path, value] = change;
    const undoes = ([other]: Change) => `${other}.`.toLowerCase().startsWith(`${path}.`.toLowerCase());
    const first = value?.constructor === Object ? undefined : all.find(undoes);
    all = first ? all.flatMap((one) => (one === first ? [change] : undoes(one) ? [] : [one])) : [...all, change];
  }
  return all;
}

/**
 * What the author has written that attributes cannot hold. It outlives loading and unloading, which is how the last
 * write wins whenever it was made.
 */
export class Inputs {
  /** Attribute text or an object; undefined asks for a scenic spot. */
  view: string | View | undefined;
  /** Counts writes of `view`, so that an older `flyTo` that is still waiting can give way. */
  viewWrites = 0;
  /** JSON text or an object. */
  settings: string | Fields | undefined;
  /** The attributes, of `preset` and `seed`, that a later write of the `settings` property has replaced. */
  readonly replaced = new Set<string>();
  /** What `update` has changed so far, in order. It is laid over the world again after a new seed. */
  applied: Change[] = [];
  /** What `update` has yet to change. */
  pending: Change[] = [];

  writeView(view: string | View | null | undefined): void {
    this.view = view && typeof view === 'object' ? { ...view } : (view ?? undefined);
    this.viewWrites++;
  }

  writeSettings(settings: string | Fields | null | undefined): void {
    this.wroteWorld('settings');
    this.replaced.clear();
    this.settings = settings ?? undefined;
    if (!settings || typeof settings !== 'object') return;
    if ('preset' in settings || 'layers' in settings) this.replaced.add('preset');
    if ('seed' in settings) this.replaced.add('seed');
  }

  /** Notes a write of `src`, `settings`, `preset` or `seed`. */
  wroteWorld(name: string): void {
    const survives = ([path]: Change) => name === 'seed' && path !== 'seed';
    this.replaced.delete(name);
    this.applied = this.applied.filter(survives);
    this.pending = this.pending.filter(survives);
  }

  update(changes: Changes): void {
    this.pending = followedBy(
      this.pending,
      Object.entries(changes).flatMap((change) => leaves(change)),
    );
  }

  /** What `applied` would be after `changes`. */
  appliedWith(changes: Change[]): Change[] {
    return followedBy(this.applied, changes);
  }

  /** `view` as an object, for reading it back before the engine has loaded. */
  writtenView(): View | undefined {
    if (typeof this.view !== 'string') return this.view && { ...this.view };
    const names = ['x', 'z', 'height', 'heading', 'pitch'];
    const numbers = this.view.match(/[^\s,]+/g) ?? [];
    return Object.fromEntries(numbers.map((text, index) => [names[index], Number(text)]));
  }

  /** `settings` as an object, likewise. */
  writtenSettings(): Fields {
    try {
      return typeof this.settings === 'string' ? JSON.parse(this.settings) : (this.settings ?? {});
    } catch {
      return {};
    }
  }
}
