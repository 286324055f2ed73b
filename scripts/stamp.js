// Skips a build step whose sources have the same content as when it last ran. Cargo cannot do this for us: the wasm
// modules are one crate under different features, and each overwrites the last one's output.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { generated, root } from './shell.js';

const MANIFESTS = ['Cargo.toml', 'Cargo.lock', '.cargo/config.toml'];

/**
 * @param {unknown} recipe
 * @param {string[]} sources
 */
function digest(recipe, sources) {
  const hash = createHash('sha256').update(JSON.stringify(recipe));
  for (const source of [...MANIFESTS, ...sources]) {
    const path = resolve(root, source);
    hash.update(existsSync(path) ? readFileSync(path) : 'missing');
  }
  return hash.digest('hex');
}

/**
 * Calls `build`, unless `output` exists and was made by the same recipe from the same sources.
 * @param {{ name: string, output: string, recipe: unknown }} step
 * @param {() => string} build returns the path of the dependency file that Cargo wrote
 */
export function unlessFresh({ name, output, recipe }, build) {
  const path = join(generated, 'stamps', `${name}.json`);
  if (existsSync(path) && existsSync(output)) {
    const stamp = JSON.parse(readFileSync(path, 'utf8'));
    if (stamp.digest === digest(recipe, stamp.sources)) return;
  }
  rmSync(path, { force: true });
  // A Makefile rule: the target, then the sources, with the spaces inside a path escaped.
  const rule = readFileSync(build(), 'utf8').trim();
  const [, ...sources] = rule.split(/(?<!\\) /).map((source) => source.replaceAll('\\ ', ' '));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify({ digest: digest(recipe, sources), sources }));
}
