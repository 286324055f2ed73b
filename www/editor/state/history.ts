// The steps of undo and redo.
import type { ExpandedSettings } from '#settings';
import type { View } from '../../element/types.ts';
import { recall, remember } from './memory.ts';

const MAX_STEPS = 100;

export interface Step {
  settings: ExpandedSettings;
  /** Where the camera was and where it went, if arriving at this step moved it. */
  jump?: { from: View; to: View } | undefined;
}

export const sameSettings = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export class History {
  #steps: Step[];
  #index: number;
  /** The gesture that made the present step, while it may still amend it. */
  #gesture: string | undefined;

  /** Goes on from the steps that this tab had before a reload. */
  constructor(settings: ExpandedSettings) {
    [this.#steps, this.#index] = recall<[Step[], number]>('history') ?? [[{ settings }], 0];
    this.record({ settings });
    remember('history', () => [this.#steps, this.#index]);
  }

  /** The present step, or the one that lies `offset` steps later. */
  at(offset: number): Step | undefined {
    return this.#steps[this.#index + offset];
  }

  move(offset: number): void {
    this.#index += offset;
    this.#gesture = undefined;
  }

  /** Adds a step. All the changes of one `gesture`, such as a drag, make one step. */
  record(step: Step, gesture?: string): void {
    if (sameSettings(step.settings, this.at(0)?.settings)) return;
    const amends = gesture !== undefined && gesture === this.#gesture;
    this.#steps = [...this.#steps.slice(0, this.#index + (amends ? 0 : 1)), step].slice(-MAX_STEPS);
    this.#index = this.#steps.length - 1;
    this.#gesture = gesture;
  }
}
