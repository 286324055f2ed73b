in vec3 view;
#ifndef RICH
in vec3 sky;
flat in vec3 sunColor;
in vec3 thin;
in vec3 thick;
#endif

// One star in some of the cells of a lattice, as wide as a pixel.
vec3 stars(vec3 ray) {
    vec3 cell = floor(ray * 110.), luck = random(ivec3(cell));
    float away = length(normalize(cell + .3 + luck * .4) - ray) / max(pixel * .7, .0005);
    float size = pow(random(ivec3(cell.yzx)).x, 14.);
    return mix(vec3(.7, .82, 1.), vec3(1., .86, .7), luck.y) * exp2(-away * away * 1.5) * (size * .1 + pow(size, 24.) * 1.6) * min(.002 / pixel, 1.);
}

void main() {
    vec3 ray = normalize(view), starlight = vec3(0.);
#ifdef NIGHT
    // The moon is drawn larger than life, as it seems.
    float radius = .016;
#else
    float radius = .0085;
#endif
    float off = length(ray - sun);
    float disc = clamp((radius - off) / pixel * .5 + .5, 0., 1.), brightness = 14.;
#ifdef NIGHT
    vec2 face = vec2(dot(ray, normalize(sun.zyx * vec3(1., 0., -1.))), ray.y - sun.y) / radius;
    brightness = 5. - 3.5 * smoothstep(.45, .6, textureLod(noiseTexture, face * .09, 2.).r);
    float aside = dot(ray, vec3(.72, .3, .62)), dust = textureLod(noiseTexture, ray.xz / (1. + abs(ray.y)) * .6, 0.).r;
    float milkyWay = exp2(-aside * aside * 60.);
    starlight = (stars(ray) * (1. + milkyWay * 2.) + .06 * dust * dust * milkyWay) * night * smoothstep(0., .25, ray.y) * (1. - disc);
#endif
    float glare = clamp(ray.y * 80., 0., 1.) * (disc * brightness + .00025 / (.0004 + off * off));
#ifdef RICH
    emit(skyColor(ray) + starlight + sunlight * glare);
#else
    float shape = sheetShape(ray), cover = smoothstep(0., .55, shape) * cloudFade(sheetReach(ray)) * step(0., cloudSheet);
    vec3 color = mix(sky + starlight * 1.5, sunColor, min(glare * .25, 1.));
    write(mix(color, mix(thin, thick, min(shape / 1.3, 1.)), cover));
#endif
}
