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

// The grain at one size, laid on from above and from two sides so that cliffs do not stretch it.
// xyz: its slope. w: its height, which is rough where there is rock and soft elsewhere.
vec4 grainOfSize(float size, vec3 weight, float rock) {
    vec2 map = spot.xz + (size > 256. ? farOrigin : nearOrigin);
    vec3 at = vec3(map.x, place.w * 1.7, map.y) / size;
    vec4 top = turnedGrain(at.xz);
    vec4 east = turnedGrain(at.zy);
    vec4 south = turnedGrain(at.xy);
    vec4 sum = top * weight.y + east * weight.x + south * weight.z;
    vec3 slope = vec3(top.y, 0., top.z) * weight.y + vec3(0., east.z, east.y) * weight.x + vec3(south.yz, 0.) * weight.z;
    // Coarse grain stands in for texels that are too small to hold, and must not add blotches of its own.
    return vec4(slope, mix(sum.r, sum.a, rock) * (.35 + .65 * 300. / (300. + size)) + sum.y * .5);
}

// Adds what is finer than the chunk's texture.
void addDetail(inout vec3 color, inout vec3 normal, float rock) {
#ifdef RICH
    vec3 weight = normal * normal;
    weight *= weight;
    weight /= length(weight);
    // Two sizes follow the distance and take turns: each jumps sixteenfold just where it has no weight.
    float level = clamp(log2(length(spot.xyz)) * .5 + .5, 1., 8.);
    float even = 2. * floor(level * .5 + .5);
    float odd = 2. * floor(level * .5) + 1.;
    vec4 detail = grainOfSize(exp2(even * 2.), weight, rock) * sqrt(abs(level - odd))
        + grainOfSize(exp2(odd * 2.), weight, rock) * sqrt(abs(level - even));
#else
    vec4 top = turnedGrain((spot.xz + nearOrigin) / 128.) * normal.y;
    vec4 detail = vec4(top.y, 0., top.z, top.r);
#endif
    // Snow and sand are smoother than turf, and the dark green of a forest is rougher.
    float canopy = smoothstep(.06, .03, color.r) * smoothstep(1., 1.3, color.g / (color.r + .001));
    float rough = mix(1. - smoothstep(.15, .5, color.r) * .75 + canopy * .9, 1.5, rock);
    color *= max(1. + detail.w * rough * mix(vec3(1.05, .85, .65), vec3(.6), rock), .25);
    normal = normalize(normal - (detail.xyz - normal * dot(detail.xyz, normal)) * rough * .85);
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
