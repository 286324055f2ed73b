in vec3 spot;
in vec3 skin;
flat in vec3 color;
flat in vec2 shares;
flat in vec4 fog;

void main() {
    vec4 detail = texture(groundDetails, vec3(skin.xy, DETAIL_ROCK)) - .5;
    vec3 normal = normalize(normalize(cross(dFdx(spot), dFdy(spot))) - detail.gab * vec3(1.4, 0., 1.4));
    float bedded = .35 + .65 * smoothstep(-.1, .3, skin.z);
    emit(throughAir(color * exp2(detail.r * 1.6) * bedded * light(normal, shares.x, shares.y), fog));
}
