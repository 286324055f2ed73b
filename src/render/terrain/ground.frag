// The shaded ground and sea. RICH adds detail for fast GPUs and still pictures, and FACETS is the low-poly style.
in vec4 place;
in vec4 spot;
in vec4 fog;
out vec4 result;

// The middle of the mesh triangle that holds a place.
vec2 facet(vec2 uv) {
    vec2 at = min(uv, .9999) * cells;
    return (floor(at) + (dot(fract(at), vec2(1.)) > 1. ? .667 : .333)) / cells;
}

vec4 surface(float which) {
    vec2 uv = place.xy;
    vec2 above = chunk[1].xy + uv * .5;
#ifdef FACETS
    if (which == 0.) {
        uv = facet(uv);
        above = facet(above);
    }
#endif
    return mix(picture(own, uv, which), picture(parent, above, which), place.z);
}

// The grain as signed values, with its slope turned back to the axes of `uv`.
vec4 turnedGrain(vec2 uv) {
    vec4 value = texture(grain, TURN * uv) - .5;
    return vec4(value.r, value.gb * TURN * .24, value.a);
}

// Adds what is finer than the chunk's texture: three sizes from above, and on cliffs two from either side.
void addDetail(inout vec3 color, inout vec3 normal, float rock) {
    vec2 near = spot.xz + nearOrigin;
    vec4 top = turnedGrain(near / 128.);
#ifdef RICH
    top += (texture(grain, near / 4.) - .5) * 1.1 + turnedGrain((spot.xz + farOrigin).yx / 1024.).xzyw * .8;
    vec3 weight = normal * normal;
    weight *= weight;
    weight /= dot(weight, vec3(1.));
    vec4 east = turnedGrain(vec2(near.y, place.w * 1.4) / 64.) + (texture(grain, vec2(near.y, place.w) / 256.) - .5);
    vec4 south = turnedGrain(vec2(near.x, place.w * 1.4) / 64.) + (texture(grain, vec2(near.x, place.w) / 256.) - .5);
    vec4 sum = top * weight.y + east * weight.x + south * weight.z;
    vec3 slope = vec3(top.y, 0., top.z) * weight.y + vec3(0., east.z, east.y) * weight.x + vec3(south.yz, 0.) * weight.z;
#else
    vec4 sum = top * normal.y;
    vec3 slope = vec3(sum.y, 0., sum.z);
#endif
    // Snow and sand are smoother than turf.
    float rough = mix(1. - smoothstep(.15, .55, color.r) * .8, 1., rock);
    color *= max(1. + mix(sum.r * vec3(1.15, .9, .7), vec3(sum.a * .8 + sum.r * .35), rock) * rough, .2);
    normal = normalize(normal - (slope - normal * dot(slope, normal)) * (.45 + rock * 1.1) * rough);
}

vec3 sea(vec3 bed, float depth, float lit, float open) {
    vec3 ray = normalize(spot.xyz);
    float reach = (altitude - seaLevel) / max(-ray.y, 1e-5);
    vec2 at = ray.xz * reach + nearOrigin;
    vec4 ripple = turnedGrain(at / 256. + time * .002);
#ifdef RICH
    ripple += (texture(grain, at.yx / 16. - time * .02) - .5).xzyw * .7;
    ripple += turnedGrain((ray.xz * reach + farOrigin) / 4096. - time * .0002) * .5;
#endif
#ifdef FACETS
    ripple *= .2;
#endif
    vec3 normal = normalize(vec3(ripple.y * waves, 1.6, ripple.z * waves));
    vec3 mirror = reflect(ray, normal);
    // Waves too small to see tilt towards the viewer, so distant water shows the sky from higher up.
    mirror.y = abs(mirror.y) + waves * .1;
    float grazing = 1. - clamp(-dot(ray, normal) + waves * .08, 0., 1.);
    float fresnel = .02 + .98 * grazing * grazing * grazing * grazing * grazing;

    float clear = clarity / (clarity + depth * (1. + depth / clarity));
    vec3 daylight = light(vec3(0., 1., 0.), .35 + .65 * lit, open);
    vec3 body = mix(mix(deep, shallow, clear) * daylight, bed * .8, clear * clear * clear * clear);
    // In a valley the water reflects slopes, not sky.
    vec3 color = mix(body, skyColor(mirror) * mix(open * open, 1., smoothstep(.1, .5, mirror.y)), fresnel);

    float sharpness = 1. / (.0005 + min(reach * pixel, 6.) * .002 * waves);
    float off = 1. + (1. - dot(normalize(mirror), sun)) * sharpness;
    color += sunlight * lit * (fresnel + .02) * sharpness * .12 / (off * off * off);

    float surf = depth / (.25 + waves * 1.2) + ripple.a * 1.5 + .2 * sin(depth * 7. + time * 1.3);
    return mix(color, daylight * .75, smoothstep(.6, .1, surf) * min(waves * 1.5, .7));
}

void main() {
    vec4 ground = surface(0.);
    vec4 shape = surface(1.);
    vec3 color = ground.rgb * ground.rgb;
    float lit = shape.z * spot.w;
#ifdef FACETS
    vec3 normal = normalize(cross(dFdx(spot.xyz), dFdy(spot.xyz)));
#else
    vec2 lean = shape.xy * 2. - 1.;
    vec3 normal = vec3(lean.x, sqrt(max(1. - dot(lean, lean), .01)), lean.y);
#ifndef PLAIN
    addDetail(color, normal, ground.a);
#endif
#endif
    float depth = seaLevel - place.w;
    // The shore is wet.
    color *= light(normal, lit, shape.w) * (1. - .3 * smoothstep(-.7, -.1, depth));
    float wet = clamp(depth / max(fwidth(depth), .03), 0., 1.);
    color = mix(color, sea(color, max(depth, 0.), lit, shape.w), wet);
    result = vec4(throughAir(color, fog), 1.);
}
