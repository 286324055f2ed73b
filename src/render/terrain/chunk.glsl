// Reads one chunk. `stream/layout.rs` describes its texture.
uniform sampler2D own;
uniform sampler2D parent;
// [0]: west and north edge, width, skirt depth.
// [1]: where it lies in its parent (0 or 0.5 each way), the least morph, 1 / the distance at which it is its parent.
// [2]: props, quadrants drawn, cards for each prop, 1 if no coarser level has props.
uniform vec4 chunk[3];

vec4 record(sampler2D from, int index) {
    return texelFetch(from, ivec2(index & 127, 258 + (index >> 7)), 0);
}

// `vertex` counts the cells of the mesh in use, which may be fewer than the texture holds.
float vertexHeight(sampler2D from, vec2 vertex) {
    vec3 bytes = record(from, int(dot(vertex, vec2(1., 65.)) * 64. / cells + .5)).rgb;
    return lowest + heightRange * dot(bytes, vec3(65536., 256., 1.) * 255. / 16777215.);
}

// Where a place in the chunk is relative to the distance at which the chunk gives way to its parent.
float remoteness(vec2 at) {
    return length(vec3(at, clearance)) * chunk[1].w;
}

// 0 for the chunk's own shape, 1 for its parent's.
float morphAt(vec2 at) {
    return clamp((remoteness(at) - morphStart) / (1. - morphStart), chunk[1].z, 1.);
}

vec2 texelSize(sampler2D of) {
    return 1. / vec2(textureSize(of, 0));
}

// Picture 0 is colour and rockiness. Picture 1 is the normal's x and z, sunlight, and open sky.
vec4 picture(sampler2D from, vec2 texel, vec2 uv, float which) {
    return textureLod(from, (uv * 128. + vec2(.5, .5 + which * 129.)) * texel, 0.);
}
