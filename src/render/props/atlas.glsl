// A texel of the atlas, whose alpha is the share of the pixel that it covers. Where that is too little, nothing is drawn.
vec4 cutOut(vec4 texel, float threshold) {
    float cover = (texel.a - threshold) / max(fwidth(texel.a), .01) + .5;
    if (cover < leastCover || texel.a < .02) discard;
    return vec4(texel.rgb / texel.a, leastCover < .5 ? min(cover, 1.) : 1.);
}
