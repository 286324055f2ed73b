in vec3 view;
out vec4 result;

void main() {
    vec3 ray = normalize(view);
    vec3 color = skyColor(ray);
    float facing = dot(ray, sun);
    color += sunlight * step(0., ray.y) * (smoothstep(.99993, .99996, facing) * 12. + .0001 / (1.0002 - facing));

    // The layer bends down to the horizon, as one round a planet does.
    float rise = max(ray.y, 0.);
    vec2 at = ray.xz * cloudHeight / (rise + .045);
    float shape = cloudiness(at, 0.);
#ifdef RICH
    vec2 uv = (at + farOrigin + drift * 1.5) / 16384.;
    shape += (texture(grain, TURN * uv).r - .5) * .12;
#endif
    float shade = smoothstep(-.01, .16, cloudiness(at + sun.xz * 500., 1.));
    vec3 cloud = mix(horizon, zenith, .3) * .75 + sunlight * (.26 - .19 * shade) * (1. + 1.5 * sunward(ray));
    float cover = smoothstep(0., .1, shape) * smoothstep(.01, .2, rise) * min(cloudCover * 12., .94);

    // Noise of one display step hides the bands of a slow gradient.
    float dither = fract(dot(gl_FragCoord.xy, vec2(.7548777, .5698403))) - .5;
    result = vec4(develop(mix(color, cloud, cover)) + dither / 255., 1.);
}
