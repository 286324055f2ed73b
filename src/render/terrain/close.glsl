// The relief of each material, near the eye. Where two meet, the one that stands higher shows.

// For each detail: how far its brightness tints it, and how steep its slopes are.
const vec4 CONTRASTS[7] = vec4[](
    vec4(3.4, 2.8, 2.4, .7), vec4(4.6, 3.4, 2.6, .9), vec4(2.9, 2.9, 2.9, 2.3), vec4(2., 2., 1.9, 1.8),
    vec4(.5, .55, .6, 2.2), vec4(.3, .25, .16, 2.6), vec4(1.7, 1.7, 1.8, 2.));

// One detail as signed values. Two copies of unlike size and turn take over from each other, which hides their tiles.
vec4 layer(float detail, vec2 at, float choice, float bias) {
    at *= int(detail) == DETAIL_SNOW ? .5 : 1.;
    vec4 small = texture(groundDetails, vec3(at / 2., detail), bias) - .5;
    vec4 large = texture(groundDetails, vec3(TURN * at / 16., detail), bias) - .5;
    large.gb *= TURN * .24;
    return mix(small, large, clamp((large.a - small.a + choice) * 5. + .5, 0., 1.));
}

vec3 colorOf(float detail) {
    vec3 root = record(chunkTexture, FIRST_COLOR + int(detail)).rgb;
    return root * root + .004;
}

// Its columns are what multiplies the colour to undo the cross-fade of the bake, what multiplies it for the relief, and
// the slope along x and z with the height. `first` and `second` are those close pictures.
mat3 closeDetail(vec4 first, vec4 second, vec3 normal) {
    // A share in the whole part of a number, and its detail in the rest, so that the greatest names the winner.
    vec4 low = floor(first * 1020.) + vec4(0., 1., 2., 3.) / 8.;
    vec4 high = floor(vec4(second.xy, max(1. - dot(first, vec4(1.)) - second.x - second.y, 0.), -1.) * 1020.) + vec4(4., 5., 6., 7.) / 8.;
    vec4 most = max(low, high);
    vec2 best = vec2(max(max(most.x, most.y), max(most.z, most.w)));
    most = max(low * step(low, best.xxxx - .01), high * step(high, best.xxxx - .01));
    best.y = max(max(most.x, most.y), max(most.z, most.w));
    vec2 details = fract(best) * 8., at = spot.xz + nearOrigin;

    vec4 noise = texture(noiseTexture, at / 32.) - .5;
    float bias = max(noiseBias, -1.) * .7 + slantBias * log2(max(-dot(normalize(spot.xyz), normal), .06));
    vec4 one = layer(details.x, at, noise.r * 3., bias), other = layer(details.y, at, noise.r * 3., bias);
    float faded = floor(best.y) / (floor(best.x) + floor(best.y));
    float ragged = (other.a - one.a) * 1.1 + noise.a * sign(details.y - details.x) * .7;
    float share = clamp((faded - .5 + ragged * min(faded * 7., 1.)) * 7. + .5, 0., 1.);
    vec4 detail = mix(one, other, share), contrast = mix(CONTRASTS[int(details.x)], CONTRASTS[int(details.y)], share);
    vec3 own = colorOf(details.x), others = colorOf(details.y);
    // Moss grows in patches among litter.
    float moss = smoothstep(-.02, .1, noise.a + noise.r * .6 - detail.a * .35) * first.y;
    vec3 tint = exp2(detail.r * contrast.rgb) * mix(vec3(1.), mix(vec3(.92, .8, .85), vec3(.6, .86, .6), moss), first.y);
    return mat3(mix(own, others, share) / mix(own, others, faded), tint, detail.gb * contrast.a, detail.a);
}
