in vec4 card;
flat in vec3 shaded;
flat in vec3 sunlit;
flat in vec4 toSun;
flat in vec4 trunk;
flat in vec3 blend;
flat in vec4 fog;

// It dissolves from its brightest leaves to its darkest, which lie deepest in the model that takes over.
float threshold(float brightness) {
    return .42 + max(blend.y * 1.3 + brightness - 1., 0.) * step(.001, blend.y) * 4.;
}

void main() {
#ifdef RICH
    vec2 next = card.xy + vec2(0., IMPOSTOR_HEIGHT) / float(ATLAS_HEIGHT);
    vec4 texel = mix(texture(floraAtlas, card.xy, -.9), texture(floraAtlas, next, -.9), blend.x);
    texel = cutOut(texel, threshold(texel.b));
    vec2 lean = texel.xy * 2. - 1.;
    float facing = dot(vec3(lean, sqrt(max(1. - dot(lean, lean), 0.))), toSun.xyz);
    float lit = sunOn(facing, toSun.w) * amongNeighbours(card.z, trunk.a);
    vec3 color = shaded * (1. + lean.y * .15) * (card.w > 0. ? trunk.a + .1 : 1.) + sunlit * (lit + LEAF_GLOW * blend.z * (lit * .35 + .04));
    emit(throughAir(color * texel.b * (card.w > 0. ? trunk.rgb : vec3(1.)) / .75, fog));
    result.a = texel.a;
#else
    vec4 texel = textureLod(floraAtlas, card.xy, fog.a);
    if (texel.a < threshold(texel.b)) discard;
    texel.rgb /= texel.a;
    float lit = clamp((dot(texel.xy - .5, toSun.xy) * 1.3 + toSun.z * .45 + .45) * (card.z + .4), 0., 1.);
    result = vec4(mix(fog.rgb, card.w > 0. ? trunk.rgb : mix(shaded, sunlit, lit), encodedShare(texel.b / .75)), 1.);
#endif
}
