// Puts similar functions of a wasm file side by side, where gzip's small window can use one to compress the next.
import { writeFileSync } from 'node:fs';
import { capture } from './shell.js';

const FEATURES = ['simd', 'bulk-memory', 'reference-types', 'multivalue', 'nontrapping-float-to-int'];
/** How many of the functions just placed the next one should resemble. */
const NEIGHBOURS = 8;
/** Added to each function's size, so that a tiny one does not win on a single match. */
const SIZE_BIAS = 20;

/**
 * The runs of three instructions in a function's text.
 * @param {string} body
 */
function phrasesOf(body) {
  const lines = body.match(/[^\s)].*/g) ?? [];
  return [...new Set(lines.map((_, index) => lines.slice(index, index + 3).join()))];
}

/** @param {string} file */
export function reorderFunctions(file) {
  const text = capture('wasm-dis', [file]).replace(/\n( ;;.*\n)*\)\s*$/, '');
  const [header, ...bodies] = text.split('\n (func $');
  const waiting = bodies.map((body) => ({ body, phrases: phrasesOf(body) }));
  /** @type {typeof waiting} */
  const placed = [];
  while (waiting.length > 0) {
    const recent = new Set(placed.slice(-NEIGHBOURS).flatMap(({ phrases }) => phrases));
    const scores = waiting.map(
      ({ phrases }) => phrases.filter((phrase) => recent.has(phrase)).length / (phrases.length + SIZE_BIAS),
    );
    placed.push(...waiting.splice(scores.indexOf(Math.max(...scores)), 1));
  }
  writeFileSync(`${file}.wat`, `${[header, ...placed.map(({ body }) => body)].join('\n (func $')}\n)`);
  capture('wasm-as', [...FEATURES.map((feature) => `--enable-${feature}`), `${file}.wat`, '-o', file]);
}
