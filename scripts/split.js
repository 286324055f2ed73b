// Splits the view module in two with binaryen's wasm-split, so that a first view downloads only the code that it runs.
// Both files share one memory and one table; www/wasm/split.ts joins them again.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { rewriteGlue } from './glue.js';
import { capture, root } from './shell.js';

/**
 * Functions that no preset's first view calls, by their Rust paths or export names. They go to the second file, with
 * all that only they call. A wrong entry costs a download, never correctness, and the size test notices it.
 */
const DEFERRED = [
  // `World`'s queries and requests, and the jobs behind them.
  /terrain::(products::(jobs|region|channels)|route)|World>::(raycast|heights_by_cell)|Viewer>::cast/,
  /web::world::(requests|stream|WorldCore>::(sample|props|route))/,
  /^worldcore_(?!settings|heightAt|seaLevel)/,
  /^(streamlayout_|request_|region|expandSettings|viewer_(pick|project|setOutline))/,
  // Settings that no preset uses, changes to settings, and errors in them.
  /terrain::(field::(image|falloff)|noise::library|settings::(update::(apply|seed_alone)|references::explain))/,
  /draft_setRaster|World>::same_ground|Batch>::for_each_sample/,
  /settings::error::(suggest|excerpt)|expand::(mismatch|bad_key|unknown_name)|Value>::describe|(draft|viewer)::refusal/,
  /serde_core::de::(Unexpected|WithDecimalPoint)|::invalid_type|core::fmt::(float|write|Formatter)|alloc::fmt::format/,
  /render::program::log|settings::drop_orphan_props|<char as core::fmt::Display>|String as core::fmt::Write>/,
  // Moving: input, flights, tours, walks and travellers.
  /sim::(autopilot|input|scene::Glide|view::out_of_range)|Rig>::steer|Camera>::towards|convert::misshapen/,
  /State>::(fly|walk|visit|begin|set_alarm|skip_to|advance_journey|run_visits|change_world)/,
  /web::pilot::journey|PilotHandle>::(walk_to|fly_to)|overlay::(outline|sketch|Sketch>::stroke)|render::strokes/,
  /libm::math::exp::|Governor>::record|Motion>::glide|>::relight/,
  /^pilothandle_(key|drag|zoom|reset|flyTo|walkTo|follow|play|pause|next|previous|set(Figures|Stops))/,
  // Futures, which only the above use, and the editor's look into the pool.
  /async_task::|Dispatcher>::spawn|dispatcher::(remote::Remote|task::Waiters)>|dispatcher::Inner>>::drop_slow/,
  /^(takeTimeline|recordTimeline|switchPool)|state::workers::record|Pool>::record_timeline/,
];

/** The standard library's generic code matches the above through its types, and the compiler merges its copies. */
const SHARED = /^<?(core::(ptr|iter)|alloc::(vec|raw_vec|collections|boxed|sync))::/;

/** A function with less text than this is not worth a placeholder, and may be one that the compiler has merged. */
const SMALLEST_DEFERRED = 1200;

/** @param {string} file */
const compile = (file) => new WebAssembly.Module(readFileSync(file));

/**
 * A name as Rust spells it, without binaryen's escapes and the crates' hashes.
 * @param {string} name
 */
function readable(name) {
  const text = name.replace(/\\([0-9a-f]{2})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return text.replace(/\[[0-9a-f]{8,}\]/g, '');
}

/**
 * The functions that cannot be reached from an export or a table except through a deferred one.
 * @param {string} file
 */
function deferredFunctions(file) {
  const [header = '', ...bodies] = capture('wasm-dis', [file]).split('\n (func $');
  const functions = new Map(bodies.map((body) => [String(body.match(/\S+/)), body]));
  /** @type {(text: string, pattern: RegExp) => string[]} */
  const namesIn = (text, pattern) => [...text.matchAll(pattern)].map((match) => String(match[1]));

  const waiting = (header.match(/^ \((elem|export|start).*/gm) ?? []).flatMap((line) => namesIn(line, /\$([^\s)]+)/g));
  for (const name of waiting) {
    const body = functions.get(name);
    if (body === undefined) continue;
    // A placeholder is JavaScript, which cannot take or return a SIMD vector.
    const movable = body.length >= SMALLEST_DEFERRED && !body.slice(0, body.indexOf('\n')).includes('v128');
    const path = readable(name);
    if (movable && !SHARED.test(path) && DEFERRED.some((pattern) => pattern.test(path))) continue;
    functions.delete(name);
    waiting.push(...namesIn(body, /\((?:call|ref\.func) \$([^\s)]+)/g));
  }
  return [...functions.keys()];
}

/**
 * Splits wasm-bindgen's output in place. Its long import and export names, which stand in both the wasm and the glue
 * and hardly compress, are shortened on the way.
 * @param {string} folder
 * @param {string} name
 * @returns {string[]} the two wasm files
 */
export function splitModule(folder, name) {
  const [first, rest] = [join(folder, `${name}_bg.wasm`), join(folder, `${name}-rest_bg.wasm`)];
  const [gluePath, list] = [join(folder, `${name}.js`), join(folder, 'deferred.txt')];
  const build = `v${createHash('sha256').update(readFileSync(first)).digest('hex').slice(0, 7)}`;
  const imports = WebAssembly.Module.imports(compile(first)).map((entry) => entry.name);

  const renames = capture('wasm-opt', ['-g', '--minify-imports-and-exports-and-modules', first, '-o', first]);
  const names = new Map([...renames.matchAll(/^(\S+) => (\S+)$/gm)].map(([, from, to]) => [String(from), String(to)]));
  writeFileSync(list, deferredFunctions(first).join('\n'));
  const namespaces = ['--placeholder-namespace', build, '--import-namespace', build];
  capture('wasm-split', [
    first,
    `--split-funcs=@${list}`,
    ...namespaces,
    '--placeholdermap',
    '-o1',
    first,
    '-o2',
    rest,
  ]);

  // wasm-split adds the table of placeholders last.
  const table = WebAssembly.Module.exports(compile(first)).findLast((entry) => entry.kind === 'table')?.name;
  const joining = `import { splitModule } from '${relative(folder, join(root, 'www/wasm/split.ts'))}';
export const split = splitModule('${build}', '${table}', () => ({ exports: wasm, module: wasmModule }));`;
  writeFileSync(gluePath, rewriteGlue(readFileSync(gluePath, 'utf8'), { names, imports, join: joining, build }));
  return [first, rest];
}
