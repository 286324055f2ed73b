// Serves files through the real `endless-terrain serve`, and writes pages for it to serve.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildProgram, program } from '../../scripts/program.js';
import { generated, root } from '../../scripts/shell.js';

/**
 * Starts the program on a free port. By default it serves the checkout, so that a page can load /dist/, /examples/
 * and /node_modules/.
 * @param {{ folder?: string, isolated?: boolean, args?: string[] }} [options]
 * @returns {Promise<{ url: string, stop: () => void }>} `url` is the origin, with no slash at its end
 */
export function serve({ folder = root, isolated = false, args = [] } = {}) {
  if (!existsSync(program)) buildProgram();
  const flags = ['--port', '0', ...(isolated ? [] : ['--no-isolation']), ...args];
  const child = spawn(program, ['serve', folder, ...flags], { stdio: ['ignore', 'pipe', 'inherit'] });
  const stop = () => {
    process.off('exit', stop);
    child.kill();
  };
  process.on('exit', stop);
  return new Promise((resolve, reject) => {
    child.on('exit', (code) => reject(new Error(`endless-terrain serve ended with status ${code}`)));
    child.stdout.on('data', (text) => {
      const url = String(text).match(/http:\/\/[\w.]+:\d+/)?.[0];
      if (url) resolve({ url, stop });
    });
  });
}

/**
 * A whole page around `body`. Its import map names the package's entries, as a bundler would.
 * @param {string} body
 * @param {{ element?: boolean, head?: string }} [options] `element`: load the element's script, as happens by default
 *   when `body` holds the tag
 */
export function pageHtml(body, { element = body.includes('<endless-terrain'), head = '' } = {}) {
  const imports = { 'endless-terrain': '/dist/endless-terrain.js', 'endless-terrain/world': '/dist/world.js' };
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Test page</title><link rel="icon" href="data:,"><style>body { margin: 0 }</style>
<script type="importmap">${JSON.stringify({ imports })}</script>${head}
${element ? '<script type="module" src="/dist/endless-terrain.js"></script>' : ''}
<body>${body}</body></html>`;
}

/**
 * Saves a file where `serve()` finds it, and returns the path of its URL.
 * @param {string | Uint8Array} content
 * @param {string} [extension]
 */
export function publish(content, extension = 'html') {
  const name = `${createHash('sha256').update(content).digest('hex').slice(0, 16)}.${extension}`;
  mkdirSync(join(generated, 'pages'), { recursive: true });
  writeFileSync(join(generated, 'pages', name), content);
  return `/build/pages/${name}`;
}
