// Hands the address's world to the element, and fetches the rest of the editor once that is on screen.
import { resolveImages } from './state/images.ts';
import { readLink, type Scene } from './state/link.ts';
import { forget, recall } from './state/memory.ts';
import { applyLook, nextWorld, type Terrain } from './state/terrain.ts';

/** A view that draws nothing, as in a background tab, holds the editor back no longer than this. */
const PATIENCE_MS = 4000;

/** The address lags the last change a little, so a reload prefers what the page noted as it closed. */
function sceneBeforeReload(): Scene | undefined {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const scene = recall<Scene>('scene');
  forget('scene');
  return navigation?.type === 'reload' ? scene : undefined;
}

/** Whether it worked. If not, the editor opens the link again and explains what is wrong. */
async function showFirstScene(terrain: Terrain): Promise<boolean> {
  try {
    const scene = sceneBeforeReload() ?? (location.hash ? await readLink(location.hash) : undefined);
    if (!scene) return true;
    terrain.settings = await resolveImages(scene.settings);
    terrain.view = scene.view;
    applyLook(terrain, scene);
    await nextWorld(terrain);
    return true;
  } catch {
    terrain.view = undefined;
    terrain.settings = {};
    return false;
  }
}

const terrain = document.querySelector('endless-terrain') as Terrain;
const drawn = new Promise((resolve) => {
  terrain.addEventListener('load', resolve, { once: true });
  setTimeout(resolve, PATIENCE_MS);
  if (terrain.stats.frames > 0) resolve(undefined);
});
const opened = await showFirstScene(terrain);
// Without an engine or WebGL2 there is never a world, and the element says why.
if (!terrain.world) await new Promise((resolve) => terrain.addEventListener('worldchange', resolve, { once: true }));
await drawn;
await (await import('./app.ts')).startEditor(terrain, opened);
