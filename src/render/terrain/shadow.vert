// The ground in the shadow map. It lies a little low, since what is drawn may have begun to morph.
layout(location = 0) in vec2 vertex;

void main() {
    vec2 at = chunkOrigin + vertex / cells * chunkWidth;
    gl_Position = project(vec3(at.x, vertexHeight(chunkTexture, chunkSpan, vertex) - altitude - .06 - length(at) * .002, at.y));
}
