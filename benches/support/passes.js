// Times each pass of the renderer from outside, by waiting for the GPU whenever the program changes.

/** Runs in the page before its scripts. While `window.passes` is a Map, it gathers milliseconds by shader name there. */
export function timePasses() {
  const prototype = WebGL2RenderingContext.prototype;
  const { shaderSource, attachShader, useProgram, drawElementsInstanced, blitFramebuffer, fenceSync } = prototype;
  let [bound, timed, began, probe] = [undefined, undefined, 0, undefined];
  const finish = (gl) => {
    const read = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
    probe ??= gl.createFramebuffer();
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, probe);
    if (!probe.pixel) {
      probe.pixel = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, probe.pixel);
      gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, 1, 1);
      gl.framebufferRenderbuffer(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, probe.pixel);
    }
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, read);
  };
  const switchTo = (gl, name) => {
    if (!window.passes || name === timed) return;
    finish(gl);
    if (timed) passes.set(timed, (passes.get(timed) ?? 0) + performance.now() - began);
    [timed, began] = [name, performance.now()];
  };
  Object.assign(prototype, {
    shaderSource(shader, source) {
      shader.pass = /#define SHADOW\n/.test(source) ? 'shadowMap' : source.match(/SHADER_NAME (\w+)/)?.[1];
      shaderSource.call(this, shader, source);
    },
    attachShader(program, shader) {
      attachShader.call(this, Object.assign(program, { pass: shader.pass }), shader);
    },
    useProgram(program) {
      bound = program?.pass;
      useProgram.call(this, program);
    },
    drawElementsInstanced(...how) {
      switchTo(this, bound);
      drawElementsInstanced.apply(this, how);
    },
    blitFramebuffer(...how) {
      switchTo(this, 'copies');
      blitFramebuffer.apply(this, how);
    },
    fenceSync(...how) {
      switchTo(this, undefined);
      return fenceSync.apply(this, how);
    },
  });
}
