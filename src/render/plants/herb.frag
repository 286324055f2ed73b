centroid in vec2 uv;
centroid in vec3 lighting;
flat in vec3 hazeLight;
flat in vec3 green;
flat in vec3 petal;

void main() {
    vec4 texel = cutOut(texture(floraAtlas, uv, -1.), .4);
    // The middle of a flower is yellow.
    vec3 color = mix(green, petal * mix(vec3(3., 2., .2), vec3(1.), smoothstep(.26, .34, texel.r)), texel.b) * texel.r * mix(.8 + texel.g * 2.4, 2., texel.b);
    emit(color * max(lighting, 0.) + hazeLight);
    result.a = texel.a;
}
