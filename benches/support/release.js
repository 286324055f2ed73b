// The first release, built beside this checkout so that both can be timed in one run.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generated, root } from '../../scripts/shell.js';

const COMMIT = '4424b1d';

/** The expanded settings of its `alpine`, which give the same ground in every release. */
export const releasedAlpine = JSON.parse(
  readFileSync(join(root, 'tests/terrain/fixtures/version-1.jsonl'), 'utf8').split('\n')[0],
)[2];

/** Builds it the first time, and gives the path at which `serve()` has its dist/. */
export function buildRelease() {
  const folder = join(generated, COMMIT);
  if (!existsSync(join(folder, 'dist/index.html'))) {
    mkdirSync(folder, { recursive: true });
    execFileSync('tar', ['-x', '-C', folder], {
      input: execFileSync('git', ['archive', COMMIT], { cwd: root, maxBuffer: 2 ** 28 }),
    });
    execFileSync('./build.sh', ['build'], { cwd: folder, stdio: ['ignore', 2, 2] });
  }
  return `/build/${COMMIT}/dist`;
}
