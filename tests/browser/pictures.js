// Reading and comparing what a widget shows.
import { PNG } from 'pngjs';

/** A widget of a real preset, with no interface over its picture. */
export function widget(attributes = '', [width, height] = [320, 180]) {
  return `<endless-terrain controls="none" style="width:${width}px;height:${height}px" ${attributes}></endless-terrain>`;
}

/** The settled picture at the resolution that it was drawn in, as `{ width, height, data }`. */
export async function picture(element) {
  const bytes = await element.evaluate(async (terrain) => {
    await terrain.settled();
    return new Uint8Array(await (await terrain.toBlob()).arrayBuffer()).toBase64();
  });
  return PNG.sync.read(Buffer.from(bytes, 'base64'));
}

export const pixelAt = ({ width, data }, x, y) => [...data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)];

/** The mean difference of two pictures' bytes, from 0 to 255. */
export function difference(a, b) {
  if (a.width !== b.width || a.height !== b.height) return 255;
  return a.data.reduce((sum, byte, index) => sum + Math.abs(byte - b.data[index]), 0) / (a.width * a.height * 3);
}

/** Has every later page keep its WebGL2 contexts in `window.contexts`. */
export function exposeContexts(page) {
  return page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    window.contexts = [];
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      const context = getContext.call(this, kind, ...rest);
      if (kind === 'webgl2' && context) window.contexts.push(context);
      return context;
    };
  });
}

/**
 * Has every later page call `window.onPicture({ width, height, data })` with each picture as it reaches the canvas,
 * top row first. A screenshot would miss most of them.
 */
export function watchPictures(page) {
  return page.addInitScript(() => {
    const { blitFramebuffer } = WebGL2RenderingContext.prototype;
    const copy = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    WebGL2RenderingContext.prototype.blitFramebuffer = function (...rectangles) {
      blitFramebuffer.apply(this, rectangles);
      if (!window.onPicture || this.getParameter(this.DRAW_FRAMEBUFFER_BINDING)) return;
      const { width, height } = this.canvas;
      Object.assign(copy.canvas, { width, height });
      copy.drawImage(this.canvas, 0, 0);
      window.onPicture(copy.getImageData(0, 0, width, height));
    };
  });
}

/** Has the renderer pass for a GPU that takes `frameMs` over each frame. With 0 it draws nothing, and is done at once. */
export function imitateGpu(frameMs) {
  const { getParameter, getSyncParameter, fenceSync } = WebGL2RenderingContext.prototype;
  Object.assign(WebGL2RenderingContext.prototype, {
    getParameter(name) {
      return name === 0x9246 ? 'A graphics card' : getParameter.call(this, name);
    },
    fenceSync(...how) {
      return Object.assign(fenceSync.apply(this, how), { due: performance.now() + frameMs });
    },
    getSyncParameter(sync, name) {
      if (frameMs === 0) return this.SIGNALED;
      return performance.now() < sync.due ? this.UNSIGNALED : getSyncParameter.call(this, sync, name);
    },
    ...(frameMs === 0 && { drawElementsInstanced() {}, clearBufferfv() {}, blitFramebuffer() {} }),
  });
}
