// The package's TypeScript declarations.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { dist, generated, root, runPackage } from './shell.js';

const ENTRIES = ['endless-terrain', 'world'];
const emitted = join(generated, 'types');

/** @type {Record<string, string>} */
const aliases = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).imports;

/**
 * Copies a declaration file to dist/types, then those that it imports. Aliases such as `#settings` point outside the
 * package, so they become relative paths.
 * @param {string} from
 * @param {string} name its path in dist/types, without an ending
 * @param {Set<string>} copied
 */
function copyDeclarations(from, name, copied) {
  if (copied.has(name)) return;
  copied.add(name);
  const text = readFileSync(from, 'utf8').replace(/(?<=from |import\()(['"])([.#].*?)\1/g, (_, _quote, specifier) => {
    const alias = aliases[specifier];
    const next = alias ? join('generated', specifier.slice(1)) : join(dirname(name), specifier.replace(/\.ts$/, ''));
    copyDeclarations(
      alias ? join(root, alias.replace(/\.js$/, '.d.ts')) : join(emitted, `www/${next}.d.ts`),
      next,
      copied,
    );
    return `'./${relative(dirname(name), `${next}.js`)}'`;
  });
  const to = join(dist, 'types', `${name}.d.ts`);
  mkdirSync(dirname(to), { recursive: true });
  writeFileSync(to, text);
}

export function writeDeclarations() {
  rmSync(emitted, { recursive: true, force: true });
  runPackage('tsc', ['--project', 'scripts/tsconfig.package.json', '--outDir', emitted]);
  const copied = new Set();
  for (const name of ENTRIES) {
    copyDeclarations(join(emitted, `www/${name}.d.ts`), name, copied);
    writeFileSync(join(dist, `${name}.d.ts`), `export * from './types/${name}.js';\n`);
  }
}
