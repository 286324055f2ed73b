// Leaves and wood. It also draws rocks that need no detail, and all models in the shadow map.
void main() {
    vec4 texel = texture(floraAtlas, skin.xy, -.8);
#ifdef RICH
    // A card that is seen edge on would show as a streak, so it thins away.
    vec2 across = dFdx(skin.xy) * vec2(ATLAS_WIDTH, ATLAS_HEIGHT), down = dFdy(skin.xy) * vec2(ATLAS_WIDTH, ATLAS_HEIGHT);
    float squareness = abs(determinant(mat2(across, down))) / (dot(across, across) + dot(down, down) + 1e-9);
    texel = cutOut(texel, .38 + max(.8 - squareness * 4.5, 0.) * skin.z);
    float tilt = texel.g * 2. - 1., isLeaf = skin.z * (1. - texel.b);
    vec3 color = mix(paint.rgb * (1. + tilt * vec3(.25, .12, 0.)), bark, texel.b) * texel.r * texel.r * 4.;
    float sunny = textureLod(shadowMap, shadowAt.xyz, 0.), mapped = shadowAt.w * (1. - .3 * skin.z);
    float facing = mix(max(skin.w + tilt * .7, 0.), clamp(.5 + skin.w * .3 + tilt * .6, .05, 1.), skin.z);
    float lit = mix(ambient.a * (1. + tilt * .6), sunny * facing, mapped);
    float through = mix(ambient.a * .35 + .03, sunny * (.75 - tilt * .5), mapped);
    vec3 direct = lit + LEAF_GLOW * throughLeaves(normalize(spot.xyz)) * through * isLeaf;
    emit(throughAir(color * (max(ambient.rgb, 0.) + sunlight * paint.a * direct), fog));
    result.a = texel.a;
#else
    if (texel.a < .42) discard;
#ifndef SHADOW
    texel.rgb /= texel.a;
    result = vec4(mix(leafColor, woodColor, texel.b) * encodedShare(texel.r * texel.r * (3. + texel.g * 2.)), 1.);
#endif
#endif
}
