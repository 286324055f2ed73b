// The commands of build.sh, which has put the tools on PATH.
import { bench } from './bench.js';
import { build } from './build.js';
import { buildProgram, program } from './program.js';
import { dist, Failure, run, runPackage } from './shell.js';
import { test } from './test.js';

/**
 * @param {string} project a project of playwright.config.js
 * @param {string[]} args
 */
async function driveBrowser(project, args) {
  await build();
  buildProgram();
  runPackage('playwright', ['test', `--project=${project}`, ...args]);
}

/** @type {Record<string, (args: string[]) => Promise<void>>} */
const COMMANDS = {
  build,
  test,
  bench,
  compat: (args) => driveBrowser('compat', args),
  async soak(args) {
    if (args.length === 0) {
      run('cargo', ['test', '--tests', '--', '--ignored', 'soak_']);
      // The threaded build has all three of the browser's pools.
      await test(['wasm-threads', '--test', 'runtime', '--', '--include-ignored', 'soak_a_million']);
    }
    await driveBrowser('soak', args);
  },
  async serve() {
    await build();
    buildProgram();
    run(program, ['serve', dist, ...(process.env.PORT ? ['--port', process.env.PORT] : [])]);
  },
};

const [command = 'serve', ...args] = process.argv.slice(2);
try {
  await COMMANDS[command]?.(args);
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  console.error(`build.sh: ${error.message}`);
  process.exitCode = 1;
}
