// One vertex of a prop's model. `assets/flora/model.rs` describes it, and `PlacedProp` its instance.
layout(location = 0) in vec4 anchor;
layout(location = 1) in vec4 offset;
layout(location = 2) in vec4 facing;
layout(location = 3) in vec4 surface;
layout(location = 4) in vec4 place;
layout(location = 5) in vec4 look;
layout(location = 6) in vec4 tint;

// How far the leaves that are kept make up for the others. Shadows keep their gaps, which dapple the ground.
#ifdef SHADOW
const float GROWTH = 0.;
#else
const float GROWTH = .42;
#endif

void main() {
    vec3 middle = place.xyz + vec3(0., place.w * .5, 0.);
    float kept = min(modelRange / 3. / length(middle), mostKept), isLeaf = facing.w;
    // While the impostor takes over, the parts shrink away.
    float whole = min(2. - 2. * impostorShare(middle, tint.a), 1.);
    float size = anchor.w > 0. ? clamp((1. - anchor.w / kept) * 5., 0., 1.) * pow(min(kept, 1.), -GROWTH * isLeaf) : 1.;

    vec2 turn = vec2(cos(look.x), sin(look.x));
    mat3 turned = mat3(turn.x, 0., turn.y, 0., 1., 0., -turn.y, 0., turn.x);
    vec3 from = turned * anchor.xyz * place.w * (offset.xyz == vec3(0.) ? .75 + .25 * whole : 1.);
#ifndef SHADOW
    // Foliage gives way to the eye.
    size *= mix(1., smoothstep(.25, .9, length(place.xyz + from) / (.5 + place.w * .05)), isLeaf);
#endif
    vec3 at = from + turned * offset.xyz * size * whole * place.w;

    int model = int(look.w);
    float blown = model / VARIANTS == KIND_ROCK ? 0. : gust(place.xz) * whole, beat = time * (2.2 + surface.w * 2.) + surface.w * 40.;
    at.xz += DOWNWIND * blown * at.y * at.y / place.w * (.012 + .004 * sin(time * 1.1 + look.x * 7.));
    at += vec3(cos(beat * .7) * .5, sin(beat), 0.) * blown * surface.z * size * min(place.w * .02, .045);
    gl_Position = project(place.xyz + at);

    skin = vec4(surface.xy, isLeaf, 0.);
#ifndef SHADOW
#ifndef RICH
    vec4 ambient, paint, fog, spot;
    vec3 bark, normal;
#endif
    normal = turned * facing.xyz;
    skin.w = dot(normal, sun);
    spot = vec4(place.xyz + at, at.y);
    float under = amongNeighbours(anchor.y, look.z), open = mix(offset.w * .6 + .4, offset.w, isLeaf);
    ambient = vec4(light(normal, 0., mix(look.z, .9, clamp(anchor.y * 2., 0., 1.))), sunOn(skin.w, isLeaf) * under) * open;
    vec3 leaves = mix(vec3(1.35, 1.45, 1.35), vec3(2.05, 1.8, 1.35), surface.w);
    paint = vec4(tint.rgb * mix(vec3(1.), leaves, isLeaf), look.y * cloudShadow(middle));
    bark = barkColor(model) * mix(vec3(.5, .6, .42), vec3(1.), smoothstep(0., .9, at.y));
    fog = air(middle);
#ifdef RICH
    shadowAt = shadowLookup(spot.xyz, normal * (1. - isLeaf) + sun * isLeaf * 1.5);
#else
    vec3 lighting = ambient.rgb + sunlight * paint.a * ambient.a;
    vec3 through = sunlight * paint.a * LEAF_GLOW * throughLeaves(normalize(spot.xyz)) * (ambient.a * .35 + .03) * isLeaf;
    leafColor = encoded(throughAir(paint.rgb * (lighting + through), fog));
    woodColor = encoded(throughAir(bark * lighting, fog));
#endif
#endif
}
