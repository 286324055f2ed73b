// The ground for a slow renderer, with one sample of noise. WATER adds the sea, rivers and lakes.
void main() {
    vec4 ground = surface(0.), shape = surface(1.);
    vec3 color = ground.rgb * ground.rgb, normal = normalOf(shape);
    float inland = 0., speckle = 1., strength = ambient.a * (1. - color.r), lit = max(shape.z, relitShare);
    vec2 at = spot.xz + nearOrigin;
#ifdef WATER
    // On a river the noise drifts for two seconds, and fades while it jumps back.
    inland = inlandOf(ground);
    vec2 flow = flowOf(shape) * inland;
    float phase = fract(time * .5 + .5) * 2. - 1.;
    at -= flow * phase;
    strength *= 1. - inland * phase * phase;
#endif
#if !defined(FACETS) && !defined(PLAIN)
    vec2 noise = textureLod(noiseTexture, at / 32., direct.a).rg - .5;
    speckle += (noise.r + noise.g * ambient.a * .8) * strength;
#endif
    color += litter(canopyOf(color) * (1. - inland) * hazeLight.a);
#ifdef WATER
    float depth = seaLevel - place.w, sea = clamp(depth * 8., 0., 1.), wet = max(sea, inland);
    vec3 daylight = ambient.rgb * shape.w + direct.rgb * max(mix(dot(normal, sun), sun.y, wet), 0.) * mix(lit, 1., wet * .35);
    color = mix(color, vec3(.6), whiteness(flow * speckle)) * daylight * speckle;
    color = mix(color, underwater(color, max(depth, 0.), daylight), sea);
    color = mix(color, mirror.rgb, mirror.a * speckle * wet);
#else
    color *= (ambient.rgb * shape.w + direct.rgb * max(dot(normal, sun), 0.) * lit) * speckle;
#endif
    emit(color + hazeLight.rgb);
}
