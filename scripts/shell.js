// Where things are, and how the scripts run other programs.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
/** The npm package's files, which are also the static site. */
export const dist = join(root, 'dist');
/** What is generated on the way to `dist`. */
export const generated = join(root, 'build');
export const cargoTarget = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');

/** A failure that its message explains in full, so it is shown without a stack. */
export class Failure extends Error {}

/**
 * Runs a program to its end in the project's root, with its output shown. Throws unless it succeeds.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [env] added to this process's environment
 */
export function run(program, args, env = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', env: { ...process.env, ...env } });
  if (status !== 0) throw new Failure(`${[program, ...args].join(' ')} failed${error ? `: ${error.message}` : ''}`);
}

/**
 * Runs a program and returns what it prints.
 * @param {string} program
 * @param {string[]} args
 */
export function capture(program, args) {
  return execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
}

/**
 * Runs a program of one of the npm packages.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function runPackage(program, args, env) {
  run(join(root, 'node_modules/.bin', program), args, env);
}

/**
 * The sorted paths, relative to the root, of the files in `folder` whose names end in `suffix`.
 * @param {string} folder
 * @param {string} suffix
 */
export function filesIn(folder, suffix) {
  const names = existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : [];
  return names
    .filter((name) => name.endsWith(suffix))
    .map((name) => join(folder, name))
    .sort();
}
