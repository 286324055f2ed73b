// Draw modes, light, quality and the GL context.
import { expect, settled, test } from '../support/index.js';
import { difference, exposeContexts, imitateGpu, picture, pixelAt, watchPictures, widget } from './pictures.js';

const set = (terrain, name, value) => terrain.evaluate((element, pair) => element.setAttribute(...pair), [name, value]);
const colorsOf = ({ data }) => new Set(new Uint32Array(data.buffer, data.byteOffset, data.length / 4));

test('each draw mode shows what it names', async ({ open, page }) => {
  await open(widget('preset="classic" quality="low" view="0 0 900 0 -60"'));
  const terrain = await settled(page);
  const pictures = { shaded: await picture(terrain) };
  for (const mode of ['noise', 'color', 'mesh', 'lod']) {
    await set(terrain, 'draw', mode);
    const shown = await picture(terrain);
    for (const other of Object.values(pictures)) expect(difference(shown, other)).toBeGreaterThan(10);
    pictures[mode] = shown;
  }
  expect([...colorsOf(pictures.noise)].every((rgba) => (rgba & 0xffff) === ((rgba >> 8) & 0xffff))).toBe(true);
  expect(colorsOf(pictures.noise).size).toBeGreaterThan(20);
  expect(colorsOf(pictures.color).size).toBeGreaterThan(2);
  expect(colorsOf(pictures.color).size).toBeLessThanOrEqual(8);
});

test('light is continuous across chunk and level borders', async ({ open, page }) => {
  // Seen from straight above the origin, the middle row and column are chunk borders at every level. This height
  // also puts a change of level inside the picture, on a border between the finer chunks.
  const settings = { preset: 'alpine', seed: 21, water: { enabled: false }, light: { time: 16.5, clouds: 0 } };
  await open(widget(`quality="medium" settings='${JSON.stringify(settings)}' view="0 0 3600 0 -90"`, [640, 320]));
  const terrain = await settled(page);
  const shaded = await picture(terrain);
  await set(terrain, 'draw', 'lod');
  const levels = await picture(terrain);
  const hues = [320, 636].map((x) => pixelAt(levels, x - 5, 140));
  expect(Math.max(...hues[0].map((byte, index) => Math.abs(byte - hues[1][index])))).toBeGreaterThan(40);

  // The diagram darkens every border. A seam would make the step across those pixels larger than the step beside them.
  const brightness = (image, x, y) => pixelAt(image, x, y).reduce((sum, byte) => sum + byte);
  const steps = { across: 0, beside: 0, count: 0 };
  for (const [dx, dy] of [
    [1, 0],
    [0, 1],
  ]) {
    for (let y = 6; y < levels.height - 6; y++) {
      for (let x = 6; x < levels.width - 6; x++) {
        const at = (image, offset) => brightness(image, x + dx * offset, y + dy * offset);
        if (at(levels, 0) > 0.8 * Math.min(at(levels, -2), at(levels, 2))) continue;
        const step = (offset) => Math.abs(at(shaded, offset + 1) - at(shaded, offset - 1));
        steps.across += step(0);
        steps.beside += (step(-4) + step(4)) / 2;
        steps.count++;
      }
    }
  }
  expect(steps.count).toBeGreaterThan(1000);
  expect(steps.across / steps.beside).toBeLessThan(1.12);
});

test('the sky follows the time of day', async ({ open, page }) => {
  await open(widget('preset="classic" quality="low" view="0 0 3000 270 20"', [160, 90]));
  const terrain = await settled(page);
  const skyAt = async (time) => {
    await terrain.evaluate(
      (terrain, time) => terrain.update({ 'light.time': time, 'light.clouds': 0, 'light.azimuth': 0 }),
      time,
    );
    return pixelAt(await picture(terrain), 60, 72);
  };
  const [noon, sunset, night] = [await skyAt(12), await skyAt(17.8), await skyAt(0)];
  expect(noon[2]).toBeGreaterThan(noon[0]);
  expect(sunset[0]).toBeGreaterThan(sunset[2]);
  expect(Math.max(...night)).toBeLessThan(Math.min(...noon) / 1.5);
});

test('auto quality moves small, sharpens when still, and input interrupts that', async ({ open, page }) => {
  await watchPictures(page);
  await open(widget('view="0 0 2500 0 -20"', [800, 450]));
  const terrain = await settled(page);
  const sizes = await terrain.evaluate(async (terrain) => {
    const sizes = [];
    const turn = async (heading) => {
      const count = sizes.length;
      terrain.view = { x: 0, z: 0, height: 2500, heading, pitch: -20 };
      while (sizes.length === count) await new Promise(requestAnimationFrame);
    };
    window.onPicture = ({ width, height }) => sizes.push(`${width}x${height}`);
    await turn(0.5);
    // Turn again as soon as the first slice of the sharp picture has been sent.
    const { viewport } = WebGL2RenderingContext.prototype;
    await new Promise((resolve) => {
      WebGL2RenderingContext.prototype.viewport = function (x, y, width, height) {
        viewport.call(this, x, y, width, height);
        if (width === 800) resolve();
      };
    });
    sizes.length = 0;
    await turn(1);
    await terrain.settled();
    return sizes;
  });
  expect(sizes[0]).toBe('480x270');
  expect(sizes.at(-1)).toBe('800x450');
  expect(sizes.filter((size) => size === '800x450')).toHaveLength(1);
});

test('the grade for an integrated GPU stays within its budgets at 1080p, on foot among trees and grass', async ({
  open,
  page,
}) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  // Nothing is drawn, but all is counted, with the sum of frames that a GPU keeps.
  await page.addInitScript(imitateGpu, 0);
  await open(widget('quality="medium" seed="4402"', [1920, 1080]));
  for (const view of ['-29154 33831 1.8 0 -6', '-29280 33480 1.8 7 -10', '-29280 33480 35 150 -12']) {
    await set(page.locator('endless-terrain'), 'view', view);
    const stats = await (await settled(page)).evaluate((terrain) => terrain.stats);
    expect([stats.width, stats.height]).toEqual([1920, 1080]);
    expect(stats.triangles).toBeLessThanOrEqual(2_000_000);
    expect(stats.drawCalls).toBeLessThanOrEqual(300);
    expect(stats.bytes).toBeLessThanOrEqual(256e6);
  }
});

test('the view comes back by itself after the context is lost', async ({ open, page }) => {
  const warnings = [];
  page.on('console', (message) => /INVALID|GL_/.test(message.text()) && warnings.push(message.text()));
  await exposeContexts(page);
  await open(widget('quality="low"') + widget('quality="low" preset="dunes"'));
  const terrains = [await settled(page), await settled(page, '[preset=dunes]')];
  const before = [await picture(terrains[0]), await picture(terrains[1])];
  for (let loss = 0; loss < 2; loss++) {
    await page.evaluate(() => {
      const [gl] = window.contexts;
      gl.getExtension('WEBGL_lose_context').loseContext();
      return new Promise((resolve) => gl.canvas.addEventListener('webglcontextlost', resolve));
    });
    for (const [index, terrain] of terrains.entries())
      expect(difference(before[index], await picture(terrain))).toBe(0);
  }
  expect(await page.evaluate(() => window.contexts.length)).toBe(1);
  expect(warnings.filter((text) => !/performance|stall/i.test(text))).toEqual([]);
});

test('a renderer that is taken for a GPU gives the same picture, and steps down when it proves slow', async ({
  open,
  page,
}) => {
  const html = widget('preset="classic" view="0 0 900 0 -30"', [432, 243]);
  await open(html);
  const expected = await picture(await settled(page));
  await page.addInitScript(imitateGpu, 150);
  await open(html);
  const terrain = await settled(page);
  // Its sum of frames has smoother edges.
  expect(difference(expected, await picture(terrain))).toBeLessThan(2);
  await terrain.evaluate((terrain) => terrain.play());
  await expect.poll(() => terrain.evaluate((terrain) => terrain.stats.width)).toBe(400);
});

test('a fast GPU keeps its grade under a script that sets the view now and then', async ({ open, page }) => {
  await page.addInitScript(imitateGpu, 0);
  await open(widget('preset="classic" view="0 0 900 0 -30"', [560, 315]));
  const widths = await (await settled(page)).evaluate(async (terrain) => {
    const widths = new Set();
    for (let step = 1; step <= 100; step++) {
      terrain.view = { heading: step / 100 };
      await new Promise((resolve) => setTimeout(resolve, 80));
      widths.add(terrain.stats.width);
    }
    return [...widths];
  });
  expect(widths).toEqual([560]);
});

const COAST = widget('preset="islands" seed="7" quality="medium"', [240, 135]);

test('without float targets the picture is all but the same', async ({ open, page }) => {
  await page.addInitScript(() => {
    const { texStorage2D } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.texStorage2D = function (target, levels, format, ...size) {
      window.usesFloats ||= format === this.RGBA16F;
      texStorage2D.call(this, target, levels, format, ...size);
    };
  });
  await open(COAST);
  const expected = await picture(await settled(page));
  expect(await page.evaluate(() => window.usesFloats)).toBe(true);
  await page.addInitScript(() => {
    const { getExtension } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getExtension = function (name) {
      return /color_buffer/.test(name) ? null : getExtension.call(this, name);
    };
  });
  await open(COAST);
  expect(difference(expected, await picture(await settled(page)))).toBeLessThan(1);
  expect(await page.evaluate(() => window.usesFloats)).toBe(false);
});

test('the picture is the same whatever state others leave the context in', async ({ open, page }) => {
  await exposeContexts(page);
  await open(COAST);
  const expected = await picture(await settled(page));
  await page.addInitScript(() => {
    const meddle = (gl) => {
      for (const name of ['BLEND', 'SCISSOR_TEST', 'RASTERIZER_DISCARD', 'CULL_FACE']) gl.enable(gl[name]);
      gl.blendFunc(gl.ZERO, gl.ZERO);
      gl.scissor(0, 0, 1, 1);
      gl.colorMask(true, false, false, true);
      gl.depthMask(false);
      gl.depthFunc(gl.NEVER);
      gl.frontFace(gl.CW);
      gl.viewport(0, 0, 2, 2);
      gl.useProgram(null);
      gl.bindVertexArray(null);
      gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, null);
      gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
      gl.pixelStorei(gl.UNPACK_ALIGNMENT, 8);
      gl.sampler ??= gl.createSampler();
      for (let unit = 0; unit < 8; unit++) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, null);
        gl.bindSampler(unit, gl.sampler);
      }
    };
    setInterval(() => window.contexts.forEach(meddle));
  });
  await open(COAST);
  expect(difference(expected, await picture(await settled(page)))).toBe(0);
});

test('no draw lacks attribute 0, and no program is asked about before it has linked', async ({ open, page }) => {
  await page.addInitScript(() => {
    const gl = WebGL2RenderingContext.prototype;
    const { drawElementsInstanced, linkProgram, getProgramParameter } = gl;
    window.seen = { draws: 0, faults: [] };
    gl.drawElementsInstanced = function (...how) {
      seen.draws++;
      const [isOn, divisor] = ['ENABLED', 'DIVISOR'].map((name) =>
        this.getVertexAttrib(0, this[`VERTEX_ATTRIB_ARRAY_${name}`]),
      );
      if (!isOn || divisor > 0) seen.faults.push('attribute 0');
      drawElementsInstanced.apply(this, how);
    };
    gl.linkProgram = function (program) {
      linkProgram.call(this, Object.assign(program, { isNew: true }));
      queueMicrotask(() => Object.assign(program, { isNew: false }));
    };
    gl.getProgramParameter = function (program, name) {
      if (program.isNew && name === this.LINK_STATUS) seen.faults.push('a blocking link');
      return getProgramParameter.call(this, program, name);
    };
  });
  await open(widget('quality="medium" view="0 0 5 0 -10"', [160, 90]));
  await page.locator('endless-terrain').evaluate((terrain) => terrain.outline({ x: -50, z: -150, extent: 100 }));
  await settled(page);
  const { draws, faults } = await page.evaluate(() => seen);
  expect(draws).toBeGreaterThan(50);
  expect(faults).toEqual([]);
});
