// `./build.sh build`: everything in dist/.
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleModule, bundleSite } from './bundle.js';
import { writeDeclarations } from './declarations.js';
import { writeManifest } from './manifest.js';
import { cargoTarget, dist, Failure, generated, run } from './shell.js';
import { unlessFresh } from './stamp.js';
import { buildModule, MODULES } from './wasm.js';

const PARTS = [...MODULES, 'schema', 'types', 'js'];
const schema = join(generated, 'world.schema.json');
const formats = join(generated, 'formats.js');

/** Writes the JSON Schema and the TypeScript types of the world settings, and the limits of files, all from Rust. */
function generateSchema() {
  const cargo = ['run', '--example', 'schema', '--', schema, join(generated, 'settings.d.ts'), formats];
  unlessFresh({ name: 'schema', output: formats, recipe: cargo }, () => {
    run('cargo', cargo);
    return join(cargoTarget, 'debug/examples/schema.d');
  });
}

/** Names the files that a page needs to show the element, which `endless-terrain serve` lets any origin load. */
function listSharedFiles() {
  const files = readdirSync(dist, { recursive: true, encoding: 'utf8' }).filter((name) => /\.(js|wasm)$/.test(name));
  writeFileSync(join(dist, 'endless-terrain.files.txt'), `${files.join('\n').replaceAll('\\', '/')}\n`);
}

/** @param {string[]} args nothing for a release, or `--dev` and the parts to compile; scripts are always bundled */
export async function build(args = []) {
  const release = args[0] !== '--dev';
  const named = release ? args : args.slice(1);
  const unknown = named.find((part) => release || !PARTS.includes(part));
  if (unknown) throw new Failure(`build takes --dev and then any of ${PARTS.join(', ')}, but got '${unknown}'`);
  const parts = named.length > 0 ? named : PARTS;

  mkdirSync(generated, { recursive: true });
  for (const name of MODULES) if (parts.includes(name)) buildModule(name, { release });
  // The scripts cannot be bundled without `formats`.
  if (parts.includes('schema') || !existsSync(formats)) generateSchema();

  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  await Promise.all([bundleSite(release), ...MODULES.map((name) => bundleModule(name, release))]);
  listSharedFiles();
  if (existsSync(schema)) copyFileSync(schema, join(dist, 'world.schema.json'));
  if (parts.includes('types')) {
    writeDeclarations();
    writeManifest();
  }
}
