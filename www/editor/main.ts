// Hands the address's world to the element, and fetches the rest of the editor once that is on screen.
import type { Opening } from './app.ts';
import { isLocal, resolveImages } from './state/images.ts';
import { readLink, type Scene } from './state/link.ts';
import { forget, recall } from './state/memory.ts';
import { pause } from './state/pause.ts';
import { applyLook, nextWorld, showView, type Terrain } from './state/terrain.ts';

/** The first picture waits this long for a hosted heightmap. */
const PATIENCE_MS = 4000;

/** The address lags the last change a little, so a reload prefers what the page noted as it closed. */
function sceneBeforeReload(): Scene | undefined {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const scene = recall<Scene>('scene');
  forget('scene');
  return navigation?.type === 'reload' ? scene : undefined;
}

/** Shows the link's world. If an image fails or its server is slow, it does so without any, and returns the whole. */
async function showWorld(terrain: Terrain, { settings }: Scene): Promise<Opening['whole']> {
  const { images = [] } = settings;
  const isHosted = images.some(({ src }) => !isLocal(src));
  try {
    terrain.settings = await resolveImages(settings);
    terrain.style.maxHeight = '';
    const shown = nextWorld(terrain).then(() => true);
    if (await (isHosted ? Promise.race([shown, pause(PATIENCE_MS)]) : shown)) return undefined;
  } catch (error) {
    if (Object(error).code !== 'image') throw error;
  }
  terrain.settings = { ...settings, images: [] };
  terrain.style.maxHeight = '';
  await nextWorld(terrain);
  return settings;
}

/** If it does not work, the editor opens the link again and explains what is wrong. */
async function showFirstScene(terrain: Terrain): Promise<Opening> {
  const remembered = sceneBeforeReload();
  if (!remembered && !location.hash) return { opened: true };
  // Until the element has the link's settings it has no height, so that it cannot draw the default world first.
  terrain.style.maxHeight = '0';
  try {
    const scene = remembered ?? (await readLink(location.hash));
    terrain.view = scene.view;
    applyLook(terrain, scene);
    const whole = await showWorld(terrain, scene);
    if (scene.view) await showView(terrain, scene.view);
    return { opened: true, whole };
  } catch {
    terrain.style.maxHeight = '';
    terrain.view = undefined;
    terrain.settings = {};
    // Were those the link's own settings, no new world would come of them.
    await Promise.race([nextWorld(terrain), terrain.settled()]);
    return { opened: false };
  }
}

const terrain = document.querySelector('endless-terrain') as Terrain;
const next = (type: string) => new Promise((resolve) => terrain.addEventListener(type, resolve, { once: true }));
const drawn = terrain.stats.frames > 0 || next('load');
const opening = await showFirstScene(terrain);
// Without an engine or WebGL2 nothing is ever drawn, and the element says why.
await drawn;
try {
  await (await import('./app.ts')).startEditor(terrain, opening);
} finally {
  document.body.toggleAttribute('data-ready', true);
}
