// The ground with fine detail. WATER adds the sea, rivers and lakes, for chunks that have any. NEAR adds the shadow map
// and the relief of each material, for chunks that have the close pictures.

#if !defined(FACETS) && !defined(PLAIN)
#define DETAILED
#endif

// The noise as signed values, with its slope turned back to the axes of `uv`.
vec4 turnedNoise(vec2 uv) {
    vec4 value = texture(noiseTexture, TURN * uv, noiseBias) - .5;
    return vec4(value.r, value.gb * TURN * .24, value.a);
}

// Detail of one size: noise from above, and from two sides the ledges and cracks of rock, which show less on soil.
// xyz: its slope. w: its brightness.
vec4 noiseOfSize(float size, vec3 weight, float rock) {
    vec2 map = spot.xz + (size > 256. ? farOrigin : nearOrigin);
    vec3 at = vec3(map.x, place.w * 1.2, map.y) / size;
    vec4 top = turnedNoise(at.xz) * weight.y;
    vec2 sides = weight.xz * (.55 + rock * .55);
    vec4 east = (texture(groundDetails, vec3(at.zy, DETAIL_ROCK), noiseBias) - .5) * sides.x;
    vec4 south = (texture(groundDetails, vec3(at.xy + .4, DETAIL_ROCK), noiseBias) - .5) * sides.y;
    vec3 slope = vec3(top.y, 0., top.z) + vec3(south.y, east.z + south.z, east.y) * 1.5;
    // Coarse noise stands in for texels that are too small to hold, and must not add blotches of its own.
    return vec4(slope, (mix(top.r, top.a, rock) + (east.r + south.r) * (1. + rock * .6)) * (.55 + .45 * 600. / (600. + size)) + top.y * .4);
}

// What is finer than the chunk's texture, as `noiseOfSize` gives it.
vec4 fineDetail(vec3 normal, float rock) {
    vec3 weight = normal * normal;
    weight *= weight;
    weight /= length(weight);
    // Two sizes follow the distance and take turns: each jumps sixteenfold just where it has no weight.
    float level = clamp(log2(length(spot.xyz)) * .5 + .35, 1., 8.);
    float even = 2. * floor(level * .5 + .5);
    float odd = 2. * floor(level * .5) + 1.;
    return noiseOfSize(exp2(even * 2.), weight, rock) * sqrt(abs(level - odd))
        + noiseOfSize(exp2(odd * 2.), weight, rock) * sqrt(abs(level - even));
}

// The colour and the normal with that. Safari has failed to link `inout` parameters.
mat2x3 detailed(vec3 color, vec3 normal, vec4 detail, float rock, float canopy, float strength) {
    // Snow and sand are smoother than turf, and a forest is rougher.
    float rough = mix(1. - smoothstep(.15, .5, color.r) * .72 + canopy * .1, 2., rock) * strength;
    // Where trees are too far off to draw, their crowns still catch the light.
    float crowns = texture(noiseTexture, (spot.xz + nearOrigin) / 256., noiseBias - .5).a - .5;
    color *= 1. + crowns * canopy * smoothstep(400., 1500., length(spot.xyz)) * 1.6;
    color *= max(1. + detail.w * rough * mix(vec3(1.15, .9, .7), vec3(.62), rock), .25);
    return mat2x3(color, normalize(normal - (detail.xyz - normal * dot(detail.xyz, normal)) * rough * .8));
}

// The surface of water at `reach` metres from the camera. `below` is what shows through, and `rough` its waves.
vec3 water(vec3 below, float reach, vec4 ripple, float rough, float depth, float lit) {
    vec3 ray = normalize(spot.xyz);
#ifdef FACETS
    ripple *= .2;
#endif
    vec3 normal = normalize(vec3(ripple.y * rough, 1.6, ripple.z * rough));
    vec4 sky = reflection(ray, normal, lit, .0005 + min(reach * pixel, 6.) * .002 * rough);
    // The land as seen from under the surface, upside down. Waves smear it up and down the picture.
    vec4 seen = project(spot.xyz);
    vec2 smear = ripple.yz * rough * vec2(.02, .09) * min(depth * .2, 1.);
    // Past the far shore there is nothing in that picture.
    vec2 uv = seen.xy / seen.w * vec2(.5, -.5) + .5 + vec2(smear.x, max(smear.y, .01 + ray.y * .5));
    // Its alpha is 0 where there is sky.
    vec2 blur = vec2(1., 2. + rough * 4.) * screenTexel;
    vec4 land = textureLod(reflectionMap, clamp(uv, .004, .996), 0.) * .4 + textureLod(reflectionMap, clamp(uv + blur, .004, .996), 0.) * .3
        + textureLod(reflectionMap, clamp(uv + blur * vec2(-1., 2.), .004, .996), 0.) * .3;
#ifndef HDR
    // Roughly undoes the tone mapping.
    land.rgb *= land.rgb;
#endif
    // Only one level is reflected. Water at any other has the dark of the hills that its low rays would meet.
    float mirrored = clamp(2. - abs(altitude + ray.y * reach - mirrorLevel) / (.5 + reach * .01), 0., 1.);
    vec3 hills = mix(light(vec3(0., .7, 0.), .5, .8) * vec3(.05, .065, .04), sky.rgb, .12 + .33 * smoothstep(100., 800., reach));
    float overHills = smoothstep(.12, .5, reflect(ray, normal).y);
    sky.rgb = mix(hills, sky.rgb, max(max(mirrored, step(place.w, seaLevel)), overHills));
    sky.rgb = mix(sky.rgb, land.rgb / max(land.a, .1), land.a * mirrored * (1. - min(rough, 1.) * .35));
    return mix(below, sky.rgb, sky.a);
}

// Fine ripples that a current carries. Two copies take turns to jump back, each while it has no weight.
vec4 carried(vec2 at, vec2 flow, float size) {
    vec2 phase = fract(time * .5 + vec2(.25, .75)) - .5;
    vec4 first = texture(noiseTexture, (at - flow * phase.x * 2.) / size) - .5;
    return mix(first, texture(noiseTexture, (at - flow * phase.y * 2.) / size + .5) - .5, abs(phase.x) * 2.);
}

// `color` is the lit ground, in which a river or a lake has its colour already.
vec3 flooded(vec3 color, float inland, vec2 flow, float lit, float open) {
    float depth = seaLevel - place.w;
    float sea = clamp(depth / (.03 + dot(spot.xyz, forward) * .0001), 0., 1.);
    vec3 ray = normalize(spot.xyz);
    float reach = depth > 0. ? (altitude - seaLevel) / max(-ray.y, 1e-5) : length(spot.xyz);
    vec2 at = ray.xz * reach;
    float speed = length(flow);
    vec4 fine = carried(at + nearOrigin, flow + vec2(.25, .2) * (1. - min(speed * 3., 1.)), 16.);
    vec4 ripple = (turnedNoise((at + nearOrigin) / 256. + time * .002) + turnedNoise((at + farOrigin) / 4096. - time * .0002) * .5)
        * (1. - min(speed, .8)) + fine * (.6 + min(speed, 2.));

    vec3 daylight = light(vec3(0., 1., 0.), .35 + .65 * lit, open);
    // The shore is wet.
    color *= 1. - .3 * smoothstep(-.7, -.1, depth);
    vec3 below = mix(color, underwater(color, max(depth, 0.), daylight), sea);
    float rough = depth > 0. ? waves : waves * .5 + min(speed * .25, .8);
    vec3 surface = water(below, reach, ripple, rough, depth > 0. ? depth : 3., lit);

    float surf = depth / (.25 + waves * 1.2) + ripple.a * 1.5 + .2 * sin(depth * 7. + time * 1.3);
    // Foam lies in streaks, which two samples along the flow draw out.
    float streaks = fine.r + carried(at + nearOrigin + flow * .25, flow, 16.).r + carried(at + nearOrigin, flow, 64.).a * .5;
    float foam = depth > 0. ? smoothstep(.4, .9, 1. - surf) * min(waves * 1.5, .7)
        : smoothstep(.1, .9, whiteness(flow) * .8 + streaks * min(speed * .6, 1.5) * 300. / (300. + reach)) * .9;
    return mix(color, mix(surface, daylight * (.62 + streaks * .45), foam), max(sea, inland));
}

void main() {
    vec4 ground = surface(0.);
    vec4 shape = surface(1.);
    vec3 color = ground.rgb * ground.rgb;
    float inland = inlandOf(ground);
    vec3 normal = normalize(mix(normalOf(shape), vec3(0., 1., 0.), inland));
    float lit = shape.z, open = shape.w, wet = 0., strength = 1.;
    mat3 close = mat3(vec3(1.), vec3(1.), vec3(0.));
#ifdef NEAR
    vec4 second = closePicture(place.xy, 1.), lookup = shadowLookup(spot.xyz, normal);
    lit = mix(lit, second.z * softShadow(lookup.xyz), lookup.w);
#ifdef DETAILED
    // It is gone where the next level takes over, and on walls, where it would be stretched.
    float nearby = falling(.35, .9, remoteness(spot.xz)) * (1. - leastMorph), level = nearby * smoothstep(.55, .75, normal.y + second.y * .2);
    close = closeDetail(closePicture(place.xy, 0.), second, normal);
    close = mat3(mix(vec3(1.), close[0], nearby * (1. - inland)), mix(vec3(1.), close[1], level), close[2] * level);
    wet = smoothstep(.15, .6, second.w - close[2].z * .8) * nearby * (1. - inland);
    strength -= level * falling(5., 40., length(spot.xyz)) * .7;
#endif
#endif
    lit = max(lit, relitShare) * spot.w;
#ifdef DETAILED
    // The detail also pushes the borders of materials about, by a texel or so, which makes them crisp.
    float rock = max(ground.a * 2. - 1., inland * .4);
    vec4 detail = fineDetail(normal, rock);
    vec2 frayed = (detail.xz + detail.w * vec2(.7, -.7)) * (1. + place.z) * 3. * strength / float(TEXELS);
    vec2 edge = min(place.xy, 1. - place.xy);
    ground = mix(surfaceAt(place.xy + clamp(frayed, -edge, edge), 0.), ground, min(inland * 4., 1.));
    color = ground.rgb * ground.rgb;
#endif
    color *= close[0];
    float canopy = canopyOf(color) * (1. - inland);
    color += litter(canopy * litterShare(spot.xyz));
#ifdef DETAILED
    mat2x3 fine = detailed(color * close[1], normal, detail, rock, canopy, strength);
    // Only the bed of shallow water shows, and that is the lighter colour.
    float hidden = inland * (1. - smoothstep(.03, .12, color.r) * .7);
    color = mix(fine[0], color, hidden) * (1. - wet * .5);
    normal = mix(normalize(fine[1] - vec3(close[2].x, 0., close[2].y)), normal, hidden);
    // Its hollows see less of the sky.
    color *= 1. + close[2].z * (1. - lit * .8) * .7 * (1. - hidden);
#endif
    color *= light(normal, mix(lit, 1., inland * .35), open);
#if defined(NEAR) && defined(WATER)
    vec4 sheen = reflection(normalize(spot.xyz), normal, lit, .04);
    color = mix(color, sheen.rgb, min(sheen.a, .4) * wet * .3);
#endif
#ifdef WATER
    color = flooded(color, inland, flowOf(shape) * inland, lit, shape.w);
#endif
    emit(throughAir(color, fog));
}
