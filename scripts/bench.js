// `./build.sh bench`: runs benches/NAME.bench.js and benches/NAME.rs, one at a time.
import { basename } from 'node:path';
import { build } from './build.js';
import { buildProgram } from './program.js';
import { Failure, filesIn, run } from './shell.js';

/** @param {string} file */
const nameOf = (file) => basename(file).replace(/\..*/, '');

/** @param {string[]} names the benchmarks to run; all of them if empty */
export async function bench(names) {
  const files = [...filesIn('benches', '.bench.js'), ...filesIn('benches', '.rs')];
  const known = [...new Set(files.map(nameOf))];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Failure(`there is no benchmark '${unknown}'; there are ${known.join(', ')}`);

  await build();
  buildProgram();
  for (const file of files) {
    if (names.length > 0 && !names.includes(nameOf(file))) continue;
    if (file.endsWith('.rs')) run('cargo', ['bench', '--quiet', '--bench', nameOf(file)]);
    else run('node', [file]);
  }
}
