// Joins the two files of a module that the release build has split (see scripts/split.js). It is bundled with the
// glue, so it runs in the page and in each worker.
//
// The first file calls the functions of the rest through a table, which starts out full of placeholders. Instantiating
// the rest on the first file's exports overwrites them.

interface Loaded {
  exports: WebAssembly.Exports;
  /** `rest` is the URL of the rest. A worker inherits it along with the module. */
  module: WebAssembly.Module & { rest?: string };
}

/** A wasm call cannot wait, so this blocks. The page avoids it where it can, by fetching the rest beforehand. */
function readNow(url: string): BufferSource {
  if (!globalThis.XMLHttpRequest) return process.getBuiltinModule('fs').readFileSync(new URL(url));
  const request = new XMLHttpRequest();
  request.open('GET', url, false);
  // A page may not ask for a blocking response as bytes. This character set keeps each byte in a character's low half.
  request.overrideMimeType('text/plain; charset=x-user-defined');
  request.send();
  if (request.status !== 200) throw new Error(`Could not load ${url}: the server answered ${request.status}`);
  return Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
}

/**
 * @param build names the imports of both files, so that files of different builds refuse to link
 * @param table the export that is the table of placeholders
 */
export function splitModule(build: string, table: string, loaded: () => Loaded) {
  let linked = false;

  function link(rest: WebAssembly.Module): void {
    if (!linked) new WebAssembly.Instance(rest, { [build]: loaded().exports });
    linked = true;
  }

  function call(index: number, args: unknown[]): unknown {
    const { exports, module } = loaded();
    // This shows in a profile of the page, and tells the size test what to keep in the first file.
    performance.mark(`endless-terrain: deferred function ${index}`);
    link(new WebAssembly.Module(readNow(String(module.rest))));
    return (exports[table] as WebAssembly.Table).get(index)(...args);
  }

  const placeholder =
    (_: object, index: string) =>
    (...args: unknown[]) =>
      call(Number(index), args);

  return {
    placeholders: new Proxy({}, { get: placeholder }),
    locate(url: string): void {
      loaded().module.rest = url;
    },
    link,
    isLinked: () => linked,
  };
}
