// Users' projects, in folders outside the checkout.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { dist, root } from '../../scripts/shell.js';

export class Project {
  folder = mkdtempSync(join(tmpdir(), 'endless-terrain-'));

  /** Starts as a copy of `examples/EXAMPLE`, or else empty. The folder is removed when the process ends. */
  constructor(example) {
    if (example) cpSync(join(root, 'examples', example), this.folder, { recursive: true });
    process.on('exit', () => rmSync(this.folder, { recursive: true, force: true }));
  }

  path(name) {
    return join(this.folder, name);
  }

  /** Writes text files, by path. */
  write(files) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), text);
    }
  }

  copyDist(to) {
    cpSync(dist, this.path(to), { recursive: true });
  }

  /** Runs a program here and returns its output. A failure shows that output. */
  run(program, args, env = {}) {
    try {
      return execFileSync(program, args, {
        cwd: this.folder,
        env: { ...process.env, ...env },
        stdio: 'pipe',
      }).toString();
    } catch (error) {
      throw new Error(`${error.message}\n${error.stdout ?? ''}`);
    }
  }

  install(...packages) {
    this.run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', ...packages]);
  }

  /** Packs dist/ as it stands, and installs that tarball along with `others`. */
  installTarball(...others) {
    const packed = this.run('npm', ['pack', root, '--ignore-scripts', '--silent']).trim().split('\n').at(-1);
    this.install(`./${packed}`, ...others);
  }
}
