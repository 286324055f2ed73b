// How a fragment shader hands over its colour.
#define VARYING in
out vec4 result;

// Writes an encoded colour. Noise of one display step hides the bands of a slow gradient.
void write(vec3 color) {
    result = vec4(color, 1.);
#ifndef HDR
    result.rgb += (fract(dot(gl_FragCoord.xy, vec2(.7548777, .5698403))) - .5) / 255.;
#endif
}

// Writes linear light.
void emit(vec3 color) {
    write(encoded(color));
}

// The share of the sun that the shadow map lets through, with a soft edge.
float softShadow(vec3 place) {
    vec2 by = vec2(.7, .3) * shadowTexel;
    return .25 * (textureLod(shadowMap, place + vec3(by, 0.), 0.) + textureLod(shadowMap, place - vec3(by, 0.), 0.)
        + textureLod(shadowMap, place + vec3(-by.y, by.x, 0.), 0.) + textureLod(shadowMap, place + vec3(by.y, -by.x, 0.), 0.));
}
