// Fetches the code for markers when the first one appears.
import type { Stage } from './stage.ts';

export function markerLoader(stage: Stage): void {
  const layer = stage.add(stage.frame, 'div', 'markers');
  let wanted = false;
  const load = async () => {
    if (wanted || !stage.host.querySelector('terrain-marker')) return;
    let started = false;
    wanted = true;
    const script = import('./markers.ts');
    // A failure is reported where it is awaited, once the rest of the engine has come.
    script.catch(() => {});
    await stage.withRest(async () => {
      const { markers } = await script;
      if (!stage.signal.aborted) markers(stage, layer);
      started = true;
    });
    // After a failure, the next change of children tries again.
    wanted = started;
  };
  stage.on('children', load);
  load();
}
