import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { dist } from '../../scripts/shell.js';

/** The gzipped bytes of each file of the package that a `host` was asked for, by name. */
export function downloaded({ requests }) {
  const names = requests.filter((path) => path.startsWith('/lib/')).map((path) => path.slice('/lib/'.length));
  return Object.fromEntries(names.map((name) => [name, gzipSync(readFileSync(join(dist, name)), { level: 9 }).length]));
}
