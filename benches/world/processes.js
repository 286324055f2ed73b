// Runs the released program, Node or a page, and watches the memory that it takes.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cargoTarget, run } from '../../scripts/shell.js';
import { median } from '../support/index.js';

export const program = join(cargoTarget, 'release/endless-terrain');

export const buildProgram = () => run('cargo', ['build', '--quiet', '--release', '--bin', 'endless-terrain']);

/** A figure of a process's memory in MB. Only Linux tells, and elsewhere it is 0. */
function megabytes(pid, field) {
  try {
    return Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(`${field}:\\s+(\\d+)`)[1]) / 1000;
  } catch {
    return 0;
  }
}

async function peakDuring(read, work) {
  let peak = read();
  const timer = setInterval(() => {
    peak = Math.max(peak, read());
  }, 5);
  const result = await work().finally(() => clearInterval(timer));
  return { ...result, peak };
}

/** Resolves to `{ ms, peak, printed }`, where `peak` is the most resident MB. */
export function runProcess(command, args) {
  const start = performance.now();
  const child = spawn(command, args.map(String), { stdio: ['ignore', 'pipe', 'inherit'] });
  let printed = '';
  child.stdout.on('data', (text) => {
    printed += text;
  });
  const ended = new Promise((resolve, reject) =>
    child.on('close', (code) =>
      code === 0 ? resolve({ ms: performance.now() - start, printed }) : reject(new Error(`${command} gave ${code}`)),
    ),
  );
  return peakDuring(
    () => megabytes(child.pid, 'VmHWM'),
    () => ended,
  );
}

/** Calls `measure` `runs` times, and gives the median of each number in what it resolves to. */
export async function medians(runs, measure) {
  const results = [];
  for (let run = 0; run < runs; run++) results.push(await measure());
  const middle = (values) =>
    typeof values[0] === 'object'
      ? Object.fromEntries(Object.keys(values[0]).map((key) => [key, middle(values.map((value) => value[key]))]))
      : median(values);
  return middle(results);
}

/** Calls a function of workloads.js in a new Node process. Resolves to `{ value, peak }`. */
export async function inNode(name, ...args) {
  const script = `import { World } from 'endless-terrain/world';
    import { ${name} } from '${new URL('workloads.js', import.meta.url)}';
    console.log(JSON.stringify(await ${name}(World, ...${JSON.stringify(args)})));`;
  const { printed, peak } = await runProcess(process.execPath, ['--input-type=module', '-e', script]);
  return { value: JSON.parse(printed), peak };
}

/** Chromium keeps a core busy for half a second after it opens a page. Resolves to its processes once that is over. */
async function atRest(session) {
  for (let [before, waits] = [-Infinity, 0]; ; waits++) {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    const seconds = processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
    if (Math.abs(seconds - before) < 0.015 || waits === 30) return processInfo;
    before = seconds;
    await sleep(100);
  }
}

/** The same in a new page. `peak` is how far the resident MB of all the browser's processes rose. */
export async function inPage({ open, browser }, name, ...args) {
  const page = await open('');
  const session = await browser.newBrowserCDPSession();
  const processInfo = await atRest(session);
  const resident = () => processInfo.reduce((sum, { id }) => sum + megabytes(id, 'VmRSS'), 0);
  const call = async ([name, args]) => {
    const [{ World }, workloads] = await Promise.all([
      import('endless-terrain/world'),
      import('/benches/world/workloads.js'),
    ]);
    return { value: await workloads[name](World, ...args) };
  };
  const before = resident();
  const { value, peak } = await peakDuring(resident, () => page.evaluate(call, [name, args]));
  await Promise.all([page.close(), session.detach()]);
  return { value, peak: peak - before };
}
