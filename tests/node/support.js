// What the Node tests share.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildProgram, program } from '../../scripts/program.js';

/** A new folder, removed when the process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'endless-terrain-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs `endless-terrain` in `folder`, and returns what it prints. */
export function runProgram(folder, args) {
  if (!existsSync(program)) buildProgram();
  return execFileSync(program, args.map(String), { cwd: folder, encoding: 'utf8' });
}

export const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());

/** Whether two typed arrays hold the same bits. */
export const sameBits = (a, b) =>
  Buffer.from(a.buffer, a.byteOffset, a.byteLength).equals(Buffer.from(b.buffer, b.byteOffset, b.byteLength));
