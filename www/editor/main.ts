// Hands the address's world to the element, and fetches the rest of the editor once that is on screen.
import { resolveImages } from './state/images.ts';
import { readLink, type Scene } from './state/link.ts';
import { forget, recall } from './state/memory.ts';
import { applyLook, nextWorld, showView, type Terrain } from './state/terrain.ts';

/** The address lags the last change a little, so a reload prefers what the page noted as it closed. */
function sceneBeforeReload(): Scene | undefined {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const scene = recall<Scene>('scene');
  forget('scene');
  return navigation?.type === 'reload' ? scene : undefined;
}

/** Writes the scene to the element, which meanwhile has no height, so that it cannot draw the default world first. */
async function writeFirstScene(terrain: Terrain): Promise<Scene | undefined> {
  const remembered = sceneBeforeReload();
  if (!remembered && !location.hash) return undefined;
  terrain.style.maxHeight = '0';
  try {
    const scene = remembered ?? (await readLink(location.hash));
    terrain.settings = await resolveImages(scene.settings);
    terrain.view = scene.view;
    applyLook(terrain, scene);
    return scene;
  } finally {
    terrain.style.maxHeight = '';
  }
}

/** Whether it worked. If not, the editor opens the link again and explains what is wrong. */
async function showFirstScene(terrain: Terrain): Promise<boolean> {
  try {
    const scene = await writeFirstScene(terrain);
    if (scene) await nextWorld(terrain);
    if (scene?.view) await showView(terrain, scene.view);
    return true;
  } catch {
    terrain.view = undefined;
    terrain.settings = {};
    await nextWorld(terrain);
    return false;
  }
}

const terrain = document.querySelector('endless-terrain') as Terrain;
const next = (type: string) => new Promise((resolve) => terrain.addEventListener(type, resolve, { once: true }));
const drawn = terrain.stats.frames > 0 || next('load');
const opened = await showFirstScene(terrain);
// Without an engine or WebGL2 nothing is ever drawn, and the element says why.
await drawn;
try {
  await (await import('./app.ts')).startEditor(terrain, opened);
} finally {
  document.body.toggleAttribute('data-ready', true);
}
