// Places one thing on the ground. `viewer/scatter.rs` picks the tiles.

// xy: the column and the row in its grid. z: its number within the instance.
layout(location = 0) in vec3 vertex;
// xy: the tile's corner in the chunk. z: the number of the instance's first thing.
layout(location = 1) in vec3 tile;

struct Thing {
    // Relative to the camera.
    vec3 foot;
    // Of the ground there.
    vec3 normal;
    vec3 color;
    // The shares of the sun, with the props' baked shadows and without, and that of the sky.
    vec3 light;
    // Random numbers for its tuft and for itself.
    vec3 tufted;
    vec3 own;
    // 0 for the first of its tile, and 1 for the last.
    float rank;
    // The share that is drawn at its distance.
    float kept;
    // From 0 where it is left out to 1.
    float size;
};

// Each `tuft` of things in a row has one place. Patches as wide as `patchWidth` have more, and the rest fewer.
Thing scattered(float tuft, float patchWidth, float patchiness) {
    float number = tile.z + vertex.z, place = floor(number / tuft);
    ivec2 corner = ivec2(floor(chunkOrigin + nearOrigin + tile.xy + .5)) & 255;
    ivec3 seed = ivec3(corner.x + corner.y * 256, growthKind, -1);
    Thing thing;
    thing.tufted = random(ivec3(seed.xy, place));
    thing.own = random(ivec3(seed.x, seed.y + 4, number));
    // The sequence of Roberts (2018), shaken so that its lattice does not show.
    vec2 within = fract(random(seed).xy + place * vec2(.7548777, .5698403) + thing.tufted.xy * .9 * inversesqrt(place + 2.));
    vec2 uv = (tile.xy + within * tileWidth) / chunkWidth, at = chunkOrigin + uv * chunkWidth;
    thing.foot = vec3(at.x, meshHeight(chunkTexture, chunkSpan, uv) - altitude, at.y);

    float reach = length(thing.foot), patches = textureLod(noiseTexture, (at + nearOrigin) / patchWidth / 8., 1.).r;
    float density = closePicture(uv, 2.)[int(growthKind)] * clamp(1. + (patches - .62) * patchiness, 0., 1.);
    thing.rank = (place + 1.) * tuft / (growthDensity * tileWidth * tileWidth);
    thing.kept = min(fullDistance * fullDistance / (reach * reach), 1.);
    thing.size = clamp(4. - 4. * thing.rank / max(thing.kept * density, 1e-6), 0., 1.)
        * falling(growthRange * .6, growthRange, reach) * (1. - leastMorph);
    thing.tufted.z = mix(thing.tufted.z, patches * 2.5 - .75, .6);

    vec3 ground = picture(chunkTexture, chunkTexel, uv, 0.).rgb;
    vec4 shape = picture(chunkTexture, chunkTexel, uv, 1.);
    thing.color = ground * ground;
    thing.normal = leaning(shape.xy);
    thing.light = vec3(max(vec2(shape.z, closePicture(uv, 1.).z), relitShare) * relit(uv) * cloudShadow(thing.foot), shape.w);
    return thing;
}

// The share of the sun at a point of a thing.
float sunAt(vec3 at, vec3 light) {
    vec4 lookup = shadowLookup(at, vec3(0., 1., 0.));
    return mix(light.x, light.y * textureLod(shadowMap, lookup.xyz, 0.), lookup.w);
}

vec3 level(float angle) {
    return vec3(cos(angle), 0., sin(angle));
}
