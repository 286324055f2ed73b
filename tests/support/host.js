// A stand-in for other people's hosts, with their headers and their mistakes.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { dist } from '../../scripts/shell.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm', '.css': 'text/css' };

/**
 * Serves dist/ under /lib/. `routes` maps other paths to a body, to `{ status, headers, body }`, or to an async function
 * that gives one of those or undefined for the file itself. `headers` go on every response.
 * @returns {Promise<{ url: string, requests: string[], stop: () => void }>}
 */
export async function host({ routes = {}, headers = {} } = {}) {
  const requests = [];
  const file = (path) => readFile(join(dist, path.replace(/^\/lib\//, '/'))).catch(() => undefined);
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://host').pathname;
    requests.push(path);
    const route = typeof routes[path] === 'function' ? await routes[path]() : routes[path];
    const answer = typeof route === 'string' ? { body: route } : (route ?? {});
    const body = answer.body ?? (path === '/favicon.ico' ? '' : await file(path));
    const type = TYPES[extname(path) || '.html'] ?? 'application/octet-stream';
    response.writeHead(answer.status ?? (body === undefined ? 404 : 200), {
      'Content-Type': type,
      ...headers,
      ...answer.headers,
    });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, requests, stop };
}

/** A page with no inline script or style, so that any policy allows it. */
export function barePage(body, script = '/lib/endless-terrain.js') {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>
<script type="module" src="${script}"></script><body>${body}</body></html>`;
}

/** For holding a response back: `opened` resolves when `release` is called. */
export function gate() {
  let release;
  const opened = new Promise((resolve) => {
    release = resolve;
  });
  return { opened, release };
}
