// Puts similar functions of a wasm file side by side, where gzip's small window can use one to compress the next.
import { appendFileSync } from 'node:fs';
import { capture, run } from './shell.js';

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

/**
 * Each function's place in an order where it follows those that it most resembles.
 * @param {string[]} bodies
 */
function placesOf(bodies) {
  const functions = bodies.map(phrasesOf);
  const waiting = [...functions];
  /** @type {string[][]} */
  const placed = [];
  while (waiting.length > 0) {
    const recent = new Set(placed.slice(-NEIGHBOURS).flat());
    const scores = waiting.map((own) => own.filter((phrase) => recent.has(phrase)).length / (own.length + SIZE_BIAS));
    placed.push(...waiting.splice(scores.indexOf(Math.max(...scores)), 1));
  }
  return functions.map((phrases) => placed.indexOf(phrases));
}

/** @type {(value: number) => number[]} */
const leb128 = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...leb128(value >> 7)]);
/** @type {(bytes: Iterable<number>) => number[]} */
const sized = ([...bytes]) => [...leb128(bytes.length), ...bytes];

/**
 * wasm-opt can sort functions only by name, so each is given its place as a name.
 * @param {string} file a module without names
 */
export function reorderFunctions(file) {
  const [header = '', ...bodies] = capture('wasm-dis', [file]).split('\n (func $');
  const imported = header.match(/^ \(import .* \(func /gm)?.length ?? 0;
  const names = placesOf(bodies).flatMap((place, index) => [
    ...leb128(imported + index),
    ...sized(Buffer.from(`f${String(place).padStart(6, '0')}`)),
  ]);
  const [customSection, functionNames] = [0, 1];
  const section = [...sized(Buffer.from('name')), functionNames, ...sized([...leb128(bodies.length), ...names])];
  appendFileSync(file, Buffer.from([customSection, ...sized(section)]));
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  run('wasm-opt', [...features, '--reorder-functions-by-name', file, '-o', file]);
}
