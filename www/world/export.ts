// `World.export`: the pool computes bands of rows, and the codecs module encodes them.
import type { WorldCore } from '#wasm/view';
import { runCodecs } from './codecs.ts';
import { propStrips, riverBuffers, sample } from './requests.ts';
import type { ExportOptions, ExportResult } from './types.ts';

/** JSON would turn NaN into `null`, which means "left out". */
function refuseNaN(name: string, value: unknown): unknown {
  const bad = [value].flat().find((item) => typeof item === 'number' && !Number.isFinite(item));
  if (bad !== undefined) throw new RangeError(`${name} is ${value}, but must be finite`);
  return value;
}

export async function exportFiles(
  core: WorldCore,
  inline: boolean,
  { signal, priority, onProgress, ...options }: ExportOptions,
): Promise<ExportResult> {
  const [sidecar, files] = (await runCodecs({
    prepare: () => ['export', JSON.stringify(core.settings()), JSON.stringify(options, refuseNaN)],
    inline,
    signal,
    onProgress,
    sample(region, what, signal) {
      if (what === 'props') return propStrips(core, region, { signal, priority }, (records) => records);
      if (what === 'rivers') return riverBuffers(core, region, { signal, priority });
      return sample(core, region, what, { signal, priority });
    },
  })) as [Omit<ExportResult, 'files'> & { files: string[] }, ExportResult['files']];

  const main = files.findIndex(({ name }) => name === sidecar.files[0]);
  files.unshift(...files.splice(main, 1));
  return { ...sidecar, blob: files[0]?.blob ?? new Blob(), files };
}
