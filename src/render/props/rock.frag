void main() {
    vec3 facing = normalize(normal), color = paint.rgb;
    vec4 detail = rockDetail(vec3(spot.x + nearOrigin.x, spot.y + altitude, spot.z + nearOrigin.y) / 8., facing);
    facing = normalize(facing - detail.xyz * .4);
    color *= exp2(detail.w * 1.4);
    color *= .6 + .8 * texture(noiseTexture, (spot.xz + nearOrigin + spot.w) / 2.).a;
    // Lichen grows on top, and the foot is soiled.
    float lichen = smoothstep(.6, .68, texture(noiseTexture, (spot.xz + nearOrigin + spot.w) / 8.).r + detail.w * .2) * facing.y;
    color *= mix(vec3(1.), vec3(.85, .95, .6), clamp(lichen, 0., 1.)) * mix(vec3(.55, .53, .45), vec3(1.), smoothstep(-.1, .35, spot.w));
    float lit = paint.a * mix(1., softShadow(shadowAt.xyz), shadowAt.w);
    emit(throughAir(color * (ambient.rgb * (1. + facing.y * .2) + sunlight * lit * max(dot(facing, sun), 0.)), fog));
}
