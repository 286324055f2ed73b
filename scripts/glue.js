// Adapts wasm-bindgen's glue to a module that has been split.

/**
 * The glue, with the short names that the wasm now has. Its `init` adds the placeholders to the imports, and takes
 * only a compiled module, which is all that the page and its workers pass.
 * @param {string} glue
 * @param {object} wasm
 * @param {Map<string, string>} wasm.names long to short
 * @param {string[]} wasm.imports the long names that it imports
 * @param {string} wasm.join the call of `splitModule`, with its import
 * @param {string} wasm.build
 */
export function rewriteGlue(glue, { names, imports, join, build }) {
  // wasm-bindgen's own imports are keys in the glue. The others are the exports of snippets, and need an alias.
  const aliases = imports.filter((name) => !name.startsWith('__wb')).map((name) => `${names.get(name)}: all.${name}`);
  const renamed = glue
    .replace(/\bwasm\.(\w+)/g, (text, name) => (names.has(name) ? `wasm.${names.get(name)}` : text))
    .replace(/^( +)(__wb\w+):/gm, (text, indent, name) => (names.has(name) ? `${indent}${names.get(name)}:` : text))
    .replace(/^export \{ initSync.*/m, '')
    // Nothing here uses `using`, and every browser that has WebAssembly SIMD does without these stand-ins.
    .replace(/^if \(Symbol\.dispose\).*/gm, '')
    .replace(/\(typeof FinalizationRegistry === 'undefined'\)\s+\?.*\s+:/g, '')
    .replace(/^if \(!\('encodeInto' in .*?^\}/ms, '');
  return `${renamed}
${join}
export default async function init({ module_or_path: module }) {
  const all = Object.assign({}, ...Object.values(__wbg_get_imports()));
  const imports = { a: { ...all, ${aliases.join(', ')} }, ${build}: split.placeholders };
  return wasm ?? __wbg_finalize_init(await WebAssembly.instantiate(module, imports), module);
}
`;
}
