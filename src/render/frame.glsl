// What every shader can call. uniforms.rs declares what it reads.
// noiseTexture has soft fractal noise in r, the height of broken rock in a, and that height's slope in gb.

// The height of a pixel, one metre ahead.
#define pixel (spread.y * 2. * screenTexel.y)

// A whole-number matrix, so that a turned texture still wraps where the origins do.
const mat2 TURN = mat2(4., 1., -1., 4.);

// From 1 down to 0. `smoothstep` with its edges the other way round is undefined.
float falling(float from, float to, float at) {
    return 1. - smoothstep(from, to, at);
}

// Three numbers from 0 to 1, by the hash of Jarzynski and Olano (2020).
vec3 random(ivec3 seed) {
    uvec3 bits = uvec3(seed) * 1664525u + 1013904223u;
    bits += bits.yzx * bits.zxy;
    bits ^= bits >> 16u;
    bits += bits.yzx * bits.zxy;
    return vec3(bits >> 8u) / 16777216.;
}

// From -1 to 1 each way within the shadow map.
vec3 shadowPlace(vec3 at) {
    return at * mat3(shadowAcross, shadowUp, shadowAlong) + shadowOffset;
}

// The far plane is at infinity.
vec4 project(vec3 at) {
#ifdef SHADOW
    return vec4(shadowPlace(at), 1.);
#else
    float depth = dot(at, forward);
    return vec4((vec2(dot(at, right), dot(at, up)) - shift * depth) / spread, depth - 2. * near, depth);
#endif
}

// Through a place in the picture, one metre ahead.
vec3 viewRay(vec2 place) {
    return mat3(right, up, forward) * vec3(place * spread + shift, 1.);
}

// xyz: where to look a surface up in the shadow map, a little off it. w: how far that replaces the baked shadows.
vec4 shadowLookup(vec3 at, vec3 normal) {
    vec3 place = shadowPlace(at + (normal * 1.5 + sun) * shadowTexel * shadowReach * 1.6);
    float inside = falling(.88, 1., max(abs(place.x), abs(place.y)));
    return vec4(place * .5 + .5, inside * clamp(4. - 4. * length(at) / max(shadowReach, 1e-3), 0., 1.));
}

// How much of the sun's glow lies in a direction.
float sunward(vec3 ray) {
    float facing = dot(ray.xz, sunBearing) * .5 + .5;
    facing *= facing;
    facing *= facing;
    return facing * (.35 + facing * facing * facing * .65);
}

// At the horizon it has the colour of haze, so that the land fades into it.
vec3 skyColor(vec3 ray) {
    const vec2 SIZE = vec2(SKY_COLUMNS, SKY_ROWS);
    float rise = max(ray.y, 0.), toward = dot(ray.xz, sunBearing) * inversesqrt(dot(ray.xz, ray.xz) + 1e-6);
    vec2 place = sqrt(vec2(max(.5 - .5 * toward, 0.), rise));
    vec3 sky = textureLod(skyTable, (place * (SIZE - 1.) + .5) / SIZE, 0.).rgb * exposure;
    // There is less air over a high camera.
    sky /= 1. + rise * max(altitude - 2000., 0.) / 3000.;
    return mix(sky, horizon + glow * sunward(ray), exp2(-rise * 45.));
}

// rgb: the sky and the sun's glint as water reflects them. a: the share that it reflects.
// `blur` is how far waves that are too small to see spread the glint.
vec4 reflection(vec3 ray, vec3 normal, float lit, float blur) {
    // Those waves also show their near sides, so distant water reflects the sky from higher up.
    vec3 bounced = reflect(ray, normal);
    bounced = normalize(vec3(bounced.x, abs(bounced.y) + waves * .1, bounced.z));
    float grazing = 1. - clamp(waves * .08 - dot(ray, normal), 0., 1.);
    float off = 1. + (1. - dot(bounced, sun)) / blur;
    vec3 glint = sunlight * lit * .15 / (blur * off * off * off);
    return vec4(skyColor(bounced) + glint, .025 + .975 * grazing * grazing * grazing * grazing * grazing);
}

// rgb: the share of light that arrives from a point, through haze that thins with height. a: sunward().
vec4 air(vec3 at) {
    float reach = length(at);
    vec3 density = exp(-max(altitude + at.y * vec3(0., .5, 1.), 0.) / 3200.);
    float depth = haze * reach * dot(density, vec3(1., 4., 1.) / 6.);
    float edge = haze > 0. ? falling(viewDistance * .5, viewDistance, length(at.xz)) : 1.;
    return vec4(exp(-depth * vec3(.62, .86, 1.3)) * edge, sunward(at / reach));
}

// Over 0 where there is cloud, at a place on the map. Its standard deviation is about 1.
float cloudiness(vec2 at, float blur) {
    vec2 uv = (at + farOrigin + drift) / 65536.;
    vec2 aside = (at - clearing.xy) / clearing.z;
    float cleared = max(1. - dot(aside, aside), 0.) * 3.5;
    return textureLod(noiseTexture, uv, 1.).r * 5.6 + textureLod(noiseTexture, TURN * uv, blur).r * 5.6 - 5.6 + cloudCover - cleared;
}

float cloudShadow(vec3 at) {
    float below = cloudSheet - at.y;
    float shape = cloudiness(at.xz + sun.xz / max(sun.y, .12) * below, 2.6);
    return 1. - .68 * smoothstep(.1, .7, shape) * clamp(below / cloudDepth * 3. + 1., 0., 1.);
}

// From 0 to about 2: how hard the wind blows at a place, in gusts that run downwind.
float gust(vec2 at) {
    vec2 phase = (at + nearOrigin) * (6.2831853 / 256.);
    return wind * (.7 + .4 * sin(dot(phase, vec2(9., -4.)) - time * 1.3) + .25 * sin(dot(phase, vec2(19., 11.)) - time * 2.3));
}

// Light on a surface. `lit` is the share of the sun that it sees, and `open` the share of the sky.
vec3 light(vec3 normal, float lit, float open) {
    // The sky is brightest on the sun's side, which gives shade its form. At dusk it is lifted, as the eye does.
    float sideways = dot(normal.xz, sunBearing) * .5 + .5;
    vec3 sky = skylight * (.42 + .36 * normal.y + sideways * .76) * (1. + dusk * .55) + max(glow, 0.) * sideways * sideways * .3;
    // What hides the sky, be it a hillside or a crown, passes on some of the sun.
    vec3 bounce = sunlight * max(sun.y + .08, 0.) * vec3(.15, .15, .09) * (1.4 - normal.y + max(.8 - open, 0.) * 6.);
    return sunlight * max(dot(normal, sun), 0.) * lit + (sky + bounce) * open;
}

// Under a low sun the nearer air lies in the shadow of the land, and is lit by the sky alone.
vec3 throughAir(vec3 color, vec4 air) {
    return mix(mix(horizon + glow * air.a, skylight, dusk * air.g), color, air.rgb);
}

// Linear light as the target holds it. A float target takes it as it is, and leaves the rest to the tone mapping pass.
// Otherwise it gets a filmic curve and the display's gamma.
vec3 encoded(vec3 color) {
    color = max(color, 0.);
#ifdef HDR
    return color;
#else
    vec3 root = sqrt(color * (color * 2.7 + .36) / (color * (color * 2.6 + 1.25) + .5));
    return root * (1.1 - .1 * root);
#endif
}

// Roughly what multiplies such a colour, if the light is multiplied by `share`.
float encodedShare(float share) {
#ifdef HDR
    return share;
#else
    return sqrt(share);
#endif
}
