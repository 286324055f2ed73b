// Runs the snippets of docs/world.md and the README.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { program } from '../../scripts/program.js';
import { snippets } from '../support/snippets.js';
import { runProgram, scratchFolder } from './support.js';

const { start, program: commands, ...others } = snippets('world.md');
const readme = snippets('../README.md');
/** The later snippets go on from the world of the first. */
const opening = start.slice(0, start.indexOf('const heights'));

for (const [title, code] of Object.entries({ start, ...others, heights: readme.heights })) {
  test(`the snippet "${title}" prints what its comments say`, () => {
    const script = code.includes("from 'endless-terrain/world'") ? code : opening + code;
    const promised = Array.from(code.matchAll(/console\.log.*; \/\/ (.*)/g), ([, text]) => `${text}\n`).join('');
    assert.ok(promised);
    assert.equal(execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' }), promised);
  });
}

test("the program's commands run", () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'world.json'), '{ "preset": "fjords" }');
  runProgram(folder, ['--version']);
  execFileSync('sh', ['-ec', commands + readme.program], {
    cwd: folder,
    env: { PATH: `${dirname(program)}:${process.env.PATH}` },
  });
  for (const name of ['canyon.png', 'saved.json', 'land.png', 'land_props.json', 'isle_x1_z1.glb']) {
    assert.ok(readdirSync(folder).includes(name), name);
  }
});
