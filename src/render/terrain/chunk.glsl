// Reads one chunk. `stream/layout.rs` describes its texture.
vec4 record(sampler2D from, int index) {
    return texelFetch(from, ivec2(uint(index) % uint(RECORDS_IN_ROW), uint(RECORD_ROW) + uint(index) / uint(RECORDS_IN_ROW)), 0);
}

// `vertex` counts the cells of the mesh in use, which may be fewer than the texture holds.
float vertexHeight(sampler2D from, vec2 span, vec2 vertex) {
    vec3 bytes = record(from, int(dot(vertex, vec2(1, VERTICES)) * float(CELLS) / cells + .5)).rgb;
    return span.x + span.y * dot(bytes, vec3(65536., 256., 1.) * 255. / float(HEIGHT_STEPS));
}

// Where a place in the chunk is relative to the distance at which the chunk gives way to its parent.
float remoteness(vec2 at) {
    return length(vec3(at, clearance)) * nearness;
}

// 0 for the chunk's own shape, 1 for its parent's.
float morphAt(vec2 at) {
    return clamp((remoteness(at) - morphStart) / (1. - morphStart), leastMorph, 1.);
}

// Picture 0 is colour, and rock or water. Picture 1 is the normal's x and z or the flow, sunlight, and open sky.
vec4 picture(sampler2D from, vec2 texel, vec2 uv, float which) {
    return textureLod(from, (uv * float(TEXELS - 1) + vec2(.5, .5 + which * float(TEXELS))) * texel, 0.);
}
