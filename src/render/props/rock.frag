void main() {
    vec3 facing = normalize(normal), color = paint.rgb;
    vec4 detail = rockDetail(vec3(spot.x + nearOrigin.x, spot.y + altitude, spot.z + nearOrigin.y) / 8., facing);
    vec4 grain = texture(noiseTexture, (spot.xz + nearOrigin + spot.w * vec2(1., -.8)) / 2., noiseBias) - .5;
    facing = normalize(facing - detail.xyz * .55 - grain.grb * .7);
    color *= exp2(detail.w * 1.4);
    color *= .8 + grain.a * 1.1;
    // Lichen grows on top, and the foot is soiled.
    float lichen = smoothstep(.6, .68, texture(noiseTexture, (spot.xz + nearOrigin + spot.w) / 8.).r + detail.w * .2) * facing.y;
    color *= mix(vec3(1.), vec3(.85, .95, .6), clamp(lichen, 0., 1.)) * mix(vec3(.26, .25, .18), vec3(1.), smoothstep(-.25, .7, spot.w + grain.r * .6));
    float lit = paint.a * mix(1., softShadow(shadowAt.xyz), shadowAt.w);
    emit(throughAir(color * (ambient.rgb * (1. + facing.y * .2) + sunlight * lit * max(dot(facing, sun), 0.)), fog));
}
