// Reads one chunk. `stream/layout.rs` describes its texture.
vec4 record(sampler2D from, int index) {
    return texelFetch(from, ivec2(index & (RECORDS_IN_ROW - 1), RECORD_ROW + int(float(index) / float(RECORDS_IN_ROW))), 0);
}

// `vertex` counts the cells of the mesh in use, which may be fewer than the texture holds.
float vertexHeight(sampler2D from, vec2 span, vec2 vertex) {
    vec3 bytes = record(from, int(dot(vertex, vec2(1, VERTICES)) * float(CELLS) / cells + .5)).rgb;
    return span.x + span.y * dot(bytes, vec3(65536., 256., 1.) * 255. / float(HEIGHT_STEPS));
}

// The height of the mesh in use, as drawn.
float meshHeight(sampler2D from, vec2 span, vec2 uv) {
    vec2 at = min(uv, .9999) * cells;
    vec2 cell = floor(at);
    vec2 part = at - cell;
    float south = step(1., part.x + part.y);
    part = mix(part, 1. - part.yx, south);
    return vertexHeight(from, span, cell + south) * (1. - part.x - part.y)
        + vertexHeight(from, span, cell + vec2(1., 0.)) * part.x + vertexHeight(from, span, cell + vec2(0., 1.)) * part.y;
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

// One of the close pictures, which end the texture.
vec4 closePicture(vec2 uv, float which) {
    return picture(chunkTexture, chunkTexel, uv, which - float(CLOSE_PICTURES) + 1. / (chunkTexel.y * float(TEXELS)));
}

// The normal whose x and z a picture holds.
vec3 leaning(vec2 texel) {
    vec2 lean = texel * 2. - 1.;
    return vec3(lean.x, sqrt(max(1. - dot(lean, lean), .01)), lean.y);
}

// The share of the sun that newer shadows leave, while the chunk's own are out of date. Those are lifted to `relitShare`.
float relit(vec2 uv) {
    return mix(1., picture(relitTexture, relitTexel, placeInRelit + uv * widthInRelit, 1.).z, relitShare);
}
