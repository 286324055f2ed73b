// The format of a link: `#v=1&view=x,z,height,heading,pitch&draw=…&controls=…&world=…`.
// `world` is the settings' JSON, compressed with zlib and spelt in base64url. It comes last, so that zlib's checksum
// notices a link that was cut short anywhere. Every later release must read this form.
import type { WorldSettings } from '#settings';
import type { Controls, Draw, View } from '../../element/types.ts';
import type { Look } from './terrain.ts';

/** All that it takes to draw the same picture again. */
export interface Scene<Settings extends WorldSettings = WorldSettings> extends Look {
  settings: Settings;
  view?: View | undefined;
}

export const DRAW_MODES = ['shaded', 'noise', 'color', 'mesh', 'lod'] as const satisfies Draw[];
export const CONTROLS = ['fly', 'walk', 'orbit'] as const satisfies Controls[];

const VERSION = '1';
/** Many times the largest settings, which in a link embed no image. */
const MAX_BYTES = 4 * 2 ** 20;

const quoted = (text: string) => JSON.stringify(text.slice(0, 60));

async function pack(text: string): Promise<string> {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

async function unpack(packed: string): Promise<WorldSettings> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      size += chunk.length;
      if (size > MAX_BYTES) out.error();
      else out.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll('-', '+').replaceAll('_', '/')), (char) => char.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit);
    return await new Response(stream).json();
  } catch (cause) {
    if (size > MAX_BYTES) throw new Error(`Its world is larger than the limit of ${MAX_BYTES / 2 ** 20} MiB.`);
    throw new Error('Its world is damaged or cut short. Check that the whole link was copied.', { cause });
  }
}

/** The numbers of the `view` attribute, to a millimetre and a thousandth of a degree. */
export function viewNumbers({ x, z, height = 0, heading = 0, pitch = 0 }: View): number[] {
  return [x, z, height, heading, pitch].map((number) => Number(number.toFixed(3)));
}

function readView(text: string): View {
  const numbers = text.split(',').map((part) => (part.trim() ? Number(part) : Number.NaN));
  if (numbers.length !== 5 || !numbers.every(Number.isFinite)) {
    throw new Error(`Its view is ${quoted(text)}, but must be five numbers: x, z, height, heading and pitch.`);
  }
  const [x, z, height, heading, pitch] = numbers as [number, number, number, number, number];
  return { x, z, height, heading, pitch };
}

function readChoice<Name extends string>(fields: URLSearchParams, key: string, names: readonly Name[]) {
  const given = fields.get(key);
  const name = names.find((known) => known === given?.toLowerCase());
  if (given === null || name) return name;
  throw new Error(`Its ${key} is ${quoted(given)}, but must be one of ${names.join(', ')}.`);
}

/** The fragment of a link to `scene`, with its `#`. */
export async function writeLink({ settings, view, draw, controls }: Scene): Promise<string> {
  const fields = [
    `v=${VERSION}`,
    view && `view=${viewNumbers(view).join(',')}`,
    draw && draw !== 'shaded' && `draw=${draw}`,
    controls && controls !== 'fly' && `controls=${controls}`,
    `world=${await pack(JSON.stringify(settings))}`,
  ];
  return `#${fields.filter(Boolean).join('&')}`;
}

/** Reads a fragment. The settings in it have yet to be validated. */
export async function readLink(fragment: string): Promise<Scene> {
  const fields = new URLSearchParams(fragment.slice(1));
  const [version, view, world] = [fields.get('v'), fields.get('view'), fields.get('world')];
  if (version === null) throw new Error(`It should begin with "#v=${VERSION}", but begins with ${quoted(fragment)}.`);
  if (version !== VERSION) {
    throw new Error(`It has version ${quoted(version)}, and this release reads version ${VERSION}. Try a newer one.`);
  }
  if (!world) throw new Error('It holds no world. Check that the whole link was copied.');
  return {
    view: view === null ? undefined : readView(view),
    draw: readChoice(fields, 'draw', DRAW_MODES),
    controls: readChoice(fields, 'controls', CONTROLS),
    settings: await unpack(world),
  };
}
