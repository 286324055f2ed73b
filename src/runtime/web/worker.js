// Starts workers, and is what runs first inside them.
//
// A worker's script is the wasm-bindgen glue itself, which imports this file, so there is no other file to host. The
// worker's name tells this file to boot. Its first message is a `Start`; after that, arrays belong to the Rust on both
// sides, and a string from the worker is the reason why it has died.

const WORKER_NAME = 'endless-terrain-worker';
const THREAD_NAME = 'endless-terrain-thread';

/**
 * @typedef {object} Start
 * @property {string} script the URL of the glue
 * @property {WebAssembly.Module | string} wasm compiled, or its URL
 * @property {string} entry the export to call
 * @property {number} threads the size of the rayon pool to start first, or 0
 */

/** The global object of a page, a worker or Node, which have little in common. */
const scope = Object(globalThis);
/** Asked for at run time, so that bundlers have nothing to resolve. */
const nodeThreads = scope.Worker ? undefined : scope.process?.getBuiltinModule?.('worker_threads');
const parent = nodeThreads?.parentPort ?? scope;
/** The hub replaces the global one. */
const WebWorker = scope.Worker;

export const machine = {
  cores: () =>
    scope.navigator?.hardwareConcurrency ?? scope.process?.getBuiltinModule?.('os').availableParallelism() ?? 2,
  canShareMemory: () => scope.crossOriginIsolated === true && typeof SharedArrayBuffer === 'function',
  canWaitAsync: () => 'waitAsync' in Atomics,
};

/** Up to this many bytes cross faster as a string, which needs no memory outside the JavaScript heap. */
const LONGEST_TEXT = 256;

/** Turns bytes into an item of a message, and back. */
export const payloads = {
  /** @param {Uint8Array} bytes */
  pack: (bytes) =>
    bytes.length > LONGEST_TEXT ? new Uint8Array(bytes).buffer : Reflect.apply(String.fromCharCode, null, bytes),
  /** @param {string | ArrayBuffer} item */
  unpack(item) {
    if (typeof item !== 'string') return new Uint8Array(item);
    const bytes = [];
    for (let index = 0; index < item.length; index++) bytes.push(item.charCodeAt(index));
    return bytes;
  },
};

/** @param {unknown[]} message */
const transferables = (message) => message.filter((item) => item instanceof ArrayBuffer || item instanceof MessagePort);

/** @type {Map<string, string>} */
const bootstraps = new Map();

/**
 * A worker's script must be of the page's origin. Otherwise a blob imports it, keeping messages until it has loaded.
 * The URL itself is better where it works, because a strict CSP forbids blobs.
 * @param {string} script
 */
function workerUrl(script) {
  // In a sandboxed frame `location` has an origin, but the frame has none.
  if (new URL(script).origin === scope.origin) return script;
  if (!bootstraps.has(script)) {
    const source = `const held = [];
onmessage = (event) => held.push(event.data);
import(${JSON.stringify(script)}).then(() => {
  onmessage = null;
  for (const data of held) dispatchEvent(new MessageEvent('message', { data }));
}, (error) => postMessage(String(error)));`;
    bootstraps.set(script, URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
  }
  return bootstraps.get(script);
}

const POLICY_NAME = 'endless-terrain';
/** Every copy of this file shares the policy, since a page may allow each name only once. */
const POLICY = Symbol.for('endless-terrain trusted types');

/**
 * A worker's URL as Trusted Types want it. If the page does not allow the policy, its default one decides.
 * @param {string | undefined} url
 */
function trusted(url) {
  try {
    scope[POLICY] ??= scope.trustedTypes?.createPolicy(POLICY_NAME, { createScriptURL: String });
  } catch {
    scope[POLICY] = { createScriptURL: String };
  }
  return scope[POLICY]?.createScriptURL(url) ?? url;
}

/**
 * @param {string} script
 * @param {string} name
 * @param {(message: unknown) => void} onMessage
 * @returns {Worker}
 */
function startWorker(script, name, onMessage) {
  if (nodeThreads) {
    // The parent's options, such as `--input-type`, can be invalid for a worker.
    const worker = new nodeThreads.Worker(new URL(script), { workerData: name, execArgv: [] });
    worker.on('message', onMessage);
    worker.on('error', (/** @type {unknown} */ error) => onMessage(String(error)));
    worker.on('exit', () => onMessage('the worker exited'));
    worker.unref();
    return worker;
  }
  const url = workerUrl(script);
  // The blob is a classic script, because a frame without an origin cannot start a module worker.
  const worker = new WebWorker(trusted(url), { name, type: url === script ? 'module' : 'classic' });
  worker.addEventListener('message', (/** @type {MessageEvent} */ event) => onMessage(event.data));
  worker.addEventListener('error', (/** @type {ErrorEvent} */ event) => {
    event.preventDefault();
    onMessage(event.message || `${script} is missing or blocked`);
  });
  return worker;
}

/** The parent's end of a worker. */
export class Child {
  /** @type {Worker | undefined} */
  #worker;
  #ended = false;

  /**
   * @param {string} script
   * @param {Start['wasm']} wasm
   * @param {string} entry
   * @param {number} threads
   * @param {(message: unknown) => void} onMessage
   */
  constructor(script, wasm, entry, threads, onMessage) {
    const deliver = (/** @type {unknown} */ message) => this.#ended || onMessage(message);
    try {
      this.#worker = startWorker(script, WORKER_NAME, deliver);
      this.#worker.postMessage({ script, wasm, entry, threads });
    } catch (error) {
      queueMicrotask(() => deliver(String(error)));
    }
  }

  /** @param {unknown[]} message */
  post(message) {
    this.#worker?.postMessage(message, transferables(message));
  }

  /** @param {boolean} isAwaited whether Node's process should stay alive for it */
  hold(isAwaited) {
    Object(this.#worker)[isAwaited ? 'ref' : 'unref']?.();
  }

  end() {
    this.#ended = true;
    this.#worker?.terminate();
  }
}

/**
 * @typedef {object} WorkerState
 * @property {unknown[]} early the messages that came before Rust listened
 * @property {(message: unknown) => void} receive
 * @property {string} [panicText]
 * @property {Start} [start]
 */

const role = nodeThreads ? nodeThreads.workerData : scope.WorkerGlobalScope && scope.name;
/** This file can run twice in a worker: WebKit evaluates the worker's own script again when `boot` imports it. */
const isFirstCopy = !scope[WORKER_NAME];
/** @type {WorkerState} */
const state = scope[WORKER_NAME] ?? { early: [], receive: (message) => state.early.push(message) };

/** @param {unknown[]} message */
export function postToParent(message) {
  parent.postMessage(message, transferables(message));
}

/** @param {(message: unknown) => void} onMessage */
export function listenToParent(onMessage) {
  state.receive = onMessage;
}

/**
 * The text of an error, or for a trap that of the panic behind it.
 * @param {unknown} error
 */
export const causeOf = (error) => state.panicText ?? String(error);

/** What Rust imports. For a bare function, wasm-bindgen would write glue that bundlers warn about. */
export const thisWorker = {
  post: postToParent,
  listen: listenToParent,
  /** @param {string} text */
  notePanic(text) {
    state.panicText = text;
  },
  isHub: () => Boolean(state.start?.threads),
};

/** @param {unknown} error */
function die(error) {
  state.receive = () => {};
  parent.postMessage(causeOf(error));
}

/** A trap is otherwise silent: on a rayon thread it is only a rejected promise. */
function reportFailures() {
  if (nodeThreads) {
    scope.process.on('uncaughtException', die);
    return;
  }
  for (const type of ['error', 'unhandledrejection']) {
    scope.addEventListener(type, (/** @type {ErrorEvent & PromiseRejectionEvent} */ event) => {
      event.preventDefault();
      die(event.reason ?? event.message);
    });
  }
}

/**
 * wasm-bindgen-rayon starts its threads from blobs and never looks for errors, so under a strict CSP it would wait for
 * ever. This has it start them as any other worker here is started.
 * @param {string} script
 */
function adoptRayonThreads(script) {
  scope.Worker = function RayonThread() {
    const thread = startWorker(script, THREAD_NAME, (message) => typeof message === 'string' && die(message));
    const post = thread.postMessage.bind(thread);
    // The thread passes `module` to the glue's `init`, which warns unless it gets one object of options.
    thread.postMessage = (init) => post({ ...init, module: { module_or_path: init.module, memory: init.memory } });
    return thread;
  };
}

/** @param {Start} start */
async function boot({ script, wasm, entry, threads }) {
  const glue = await import(/* webpackIgnore: true */ /* @vite-ignore */ script);
  await glue.default({ module_or_path: wasm }).catch((/** @type {unknown} */ error) => {
    throw `${typeof wasm === 'string' ? wasm : script} did not load: ${error}`;
  });
  if (threads) {
    adoptRayonThreads(script);
    await glue.initThreadPool(threads);
  }
  if (!glue[entry]) throw `${script} has no export named ${entry}`;
  glue[entry]();
  for (const message of state.early.splice(0)) state.receive(message);
}

if ((role === WORKER_NAME || role === THREAD_NAME) && isFirstCopy) {
  scope[WORKER_NAME] = state;
  reportFailures();
  if (role === WORKER_NAME) {
    parent.addEventListener('message', (/** @type {MessageEvent} */ { data }) => {
      if (state.start) return state.receive(data);
      state.start = data;
      boot(data).catch(die);
    });
  }
}
