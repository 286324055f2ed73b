// How a slider's positions map to a setting's values.
import type { Schema } from './schema.ts';

/** Positions along a slider that is not linear: about one to a pixel. */
const STEPS = 240;
/** A range wider than a turn each way spans orders of magnitude. */
const WIDEST_LINEAR = 720;

export interface Scale {
  min: number;
  max: number;
  step: number;
  toValue(position: number): number;
  toPosition(value: number): number;
}

const same = (number: number) => number;

/** Linear for a narrow range. A wide one is logarithmic, turning linear about zero if it includes that. */
export function scaleOf({ type, minimum: min = 0, maximum: max = 1, default: usual }: Schema): Scale {
  if (max - min <= WIDEST_LINEAR && !(min > 0 && max / min > 99)) {
    const step = type === 'integer' ? 1 : 10 ** Math.floor(Math.log10((max - min) / 50));
    return { min, max, step, toValue: same, toPosition: same };
  }
  const knee = min > 0 ? min / 2 : Math.min(max / 1e4, Number(usual) / 10 || 100);
  const [low, high] = [Math.asinh(min / knee), Math.asinh(max / knee)];
  return {
    min: 0,
    max: STEPS,
    step: 1,
    toValue(position) {
      const exact = knee * Math.sinh(low + ((high - low) * position) / STEPS);
      const tidy = min <= 0 && knee >= 10 ? Math.round(exact) : Number(exact.toFixed(4));
      return Math.min(Math.max(Number(tidy.toPrecision(3)), min), max);
    },
    toPosition: (value) => Math.round(((Math.asinh(value / knee) - low) / (high - low)) * STEPS),
  };
}
