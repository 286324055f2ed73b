// The ground and water for a slow renderer: one sample of noise, and the sky's reflection from the vertices.
in vec4 mirror;

void main() {
    vec4 ground = surface(0.);
    vec4 shape = surface(1.);
    vec3 color = ground.rgb * ground.rgb;
    float inland = inlandOf(ground);
    vec2 flow = flowOf(shape) * inland;
    float speckle = 1.;
#if !defined(FACETS) && !defined(PLAIN)
    // On a river the noise drifts for two seconds, and fades while it jumps back.
    float phase = fract(time * .5 + .5) * 2. - 1.;
    speckle += (texture(noiseTexture, (spot.xz + nearOrigin - flow * phase) / 32.).r - .5) * (1. - color.r)
        * (1. - inland * phase * phase) * 200. / (200. + dot(spot.xyz, forward));
#endif
    color += litter(canopyOf(color) * (1. - inland));
    color = mix(color, vec3(.6), whiteness(flow * speckle));
    float depth = seaLevel - place.w;
    float sea = clamp(depth * 8., 0., 1.);
    float wet = max(sea, inland);
    vec3 daylight = light(mix(normalOf(shape), vec3(0., 1., 0.), wet), mix(shape.z * spot.w, 1., wet * .35), shape.w);
    color *= daylight * speckle;
    color = mix(color, underwater(color, max(depth, 0.), daylight), sea);
    emit(throughAir(mix(color, mirror.rgb, mirror.a * speckle * wet), fog));
}
