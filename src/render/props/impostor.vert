// A prop as one card that faces the camera, with a picture of its model.

// xy: the corner, 0 or 1 each way. z: the card within its instance.
layout(location = 0) in vec3 vertex;

// xy: in the atlas. z: the height on the prop, from 0 to 1. w: over 0 on the trunk.
out vec4 card;
// The colours in the shade, and what the sun adds.
flat out vec3 shaded;
flat out vec3 sunlit;
// xyz: the sun in the card's own axes. w: 1 for foliage.
flat out vec4 toSun;
// rgb: multiplies the trunk. a: the sky at its foot.
flat out vec4 trunk;
// x: how far the next view is mixed in. y: how much of it has dissolved. z: light through the leaves.
flat out vec3 blend;
flat out vec4 fog;
// The quick shaders mix three finished colours: the shaded side in `shaded`, the other in `sunlit`, and black in `fog`.
// `trunk` is finished too, and `fog.a` is the level of the atlas.

void main() {
    int prop = int(firstProp) + gl_InstanceID * CARDS_IN_INSTANCE + int(vertex.z);
    vec4 where = record(chunkTexture, FIRST_PROP + prop * PROP_RECORDS);
    vec4 what = record(chunkTexture, FIRST_PROP + prop * PROP_RECORDS + 1);
    vec4 paint = record(chunkTexture, FIRST_PROP + prop * PROP_RECORDS + 2);
    vec2 uv = (where.xz * 256. + where.yw) * 255. / 65536., at = chunkOrigin + uv * chunkWidth;
    int model = min(int(what.y * 255. + .5), FORMS.length() - 1);
    vec4 form = FORMS[model];
    float height = mix(meshHeight(chunkTexture, chunkSpan, uv), meshHeight(parentTexture, parentSpan, placeInParent + uv * .5), morphAt(at));

    // At the edge of their range props shrink, one after another, into the forest colour of the ground.
    float remote = isLastPropLevel * max(smoothstep(.5, 1., remoteness(at)), leastMorph);
    float size = what.x * what.x * float(TALLEST_PROP) * clamp((1. - remote) * 3. - fract(what.z * 37.) * 2., 0., 1.);
    vec3 middle = vec3(at.x, height - altitude + size * .5, at.y);
    float shown = hasModels > 0. ? min(impostorShare(middle, leastMorph) * 2., 1.) : 1.;
    bool isDrawn = (int(quadrants) >> int(dot(step(.5, uv), vec2(1., 2.))) & 1) == 1;
    if (float(prop) >= propEnd || !isDrawn || shown == 0.) size = 0.;

    vec3 back = -normalize(middle), across = normalize(cross(vec3(0., 1., 0.), back) + right * .01), rise = cross(back, across);
    // As in impostor.rs. A cone's card is narrow at the top, which saves pixels.
    float down = max(back.y, 0.), halfWidth = form.y * 1.15;
    vec2 extent = vec2(halfWidth, length(vec2(.54 * rise.y, halfWidth * down)) + .1 * rise.y * down);
    vec2 corner = vertex.xy * 2. - 1.;
    corner.x *= 1. - form.z * vertex.y * .7 * falling(.4, .75, down);
    gl_Position = project(middle + (across * corner.x * extent.x + rise * corner.y * extent.y) * size);

    float view = min(down / .32, float(ELEVATIONS) - 1.001);
#ifndef RICH
    view = floor(view + .5);
#endif
    card.xy = (vec2(model, floor(view)) + corner * .5 + .5) * vec2(IMPOSTOR_WIDTH, IMPOSTOR_HEIGHT) / vec2(ATLAS_WIDTH, ATLAS_HEIGHT);
    card.z = .5 + corner.y * extent.y * rise.y + down * .25;
    card.w = ((form.x - .53) * rise.y - form.y * down * (form.z * .6 + .3)) - corner.y * extent.y - step(form.w, 0.) * 9.;

#ifdef FACETS
    float isLeaf = 0.;
#else
    float isLeaf = float(model / VARIANTS != KIND_ROCK);
#endif
    vec3 ground = picture(chunkTexture, chunkTexel, uv, 0.).rgb, color = paint.rgb * paint.rgb * mix(vec3(1.), vec3(1.7, 1.62, 1.35), isLeaf);
    trunk = vec4(barkColor(model) / max(color, .002), paint.a);
    color = mix(color, min(ground * ground * 2., color * 2.), remote * .6);
    shaded = color * light(back * .5 + vec3(0., .25, 0.), 0., .85);
    sunlit = color * sunlight * max(what.w, relitShare) * relit(uv) * cloudShadow(middle);
    toSun = vec4(dot(sun, across), dot(sun, rise), dot(sun, back), isLeaf);
    blend = vec3(fract(view), 1. - shown, throughLeaves(-back) * isLeaf);
    fog = air(middle);
#ifndef RICH
    float among = amongNeighbours(.55, paint.a);
    trunk.rgb = encoded(throughAir((shaded * (paint.a + .1) + sunlit * .1) * trunk.rgb, fog));
    vec3 dim = shaded + sunlit * LEAF_GLOW * blend.z * .06;
    sunlit = encoded(throughAir(shaded + sunlit * among * .8, fog));
    shaded = encoded(throughAir(dim, fog));
    fog = vec4(encoded(throughAir(vec3(0.), fog)), log2(length(middle) * pixel * float(IMPOSTOR_WIDTH) / max(size * halfWidth * 2., .01)) - .9);
#endif
}
