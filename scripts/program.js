// The native `endless-terrain` program, which serves the page, the tests and the benchmarks.
import { join } from 'node:path';
import { cargoTarget, run } from './shell.js';

export const program = join(cargoTarget, 'debug/endless-terrain');

export function buildProgram() {
  run('cargo', ['build', '--bin', 'endless-terrain']);
}
