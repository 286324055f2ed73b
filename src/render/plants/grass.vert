// A blade of grass, which takes its colour from the ground, so that it fades into that.
centroid out vec3 color;

void main() {
    Thing blade = scattered(4., 4., .5);
    float along = vertex.y / 3., tall = clamp(blade.tufted.z, .05, 1.);
    // A few are stalks that have gone to seed, and some have dried.
    float isStalk = step(.985, blade.own.z), isDry = step(blade.own.z, .05 + .1 * blade.tufted.y) + isStalk * .7;
    float height = (.17 + tall * tall * .42) * (.55 + blade.own.y * .6 + isStalk * .9) * blade.size;
    vec3 outward = level(blade.own.x * 6.2832), lean = outward * (.15 + blade.own.y * .75) * (1. - isStalk * .8);
    lean.xz += DOWNWIND * gust(blade.foot.xz) * (.22 + .08 * sin(time * 5. + blade.own.x * 30.));
    vec3 at = blade.foot + outward * .07 * blade.own.z + (vec3(0., along * (1. - dot(lean, lean) * along * .3), 0.) + lean * along * along) * height;

    // Where there are fewer they are wider, and turn towards the eye so that none is lost edge on.
    float spread = inversesqrt(blade.kept);
    vec3 aside = normalize(mix(cross(outward, vec3(0., 1., 0.)), right * 1.01, min(spread * .25, .9)));
    float width = mix(1. - along * along * along, along > .6 && along < .9 ? .9 : .25, isStalk) * .0048 * spread * step(.001, blade.size);
    at += aside * (vertex.x * 2. - 1.) * width - vec3(0., .02, 0.);
    gl_Position = project(at);

    // On bare ground it has a colour of its own.
    float greenness = smoothstep(.95, 1.15, blade.color.g / blade.color.r);
    vec3 green = mix(vec3(.2, .19, .085), max(blade.color, vec3(.045, .075, .022)), greenness);
    green *= mix(vec3(.62, .95, .7), vec3(1.25, 1.25, .7), blade.tufted.x * .6 + along * .4) * (.7 + fract(blade.own.x * 41.) * .55);
    green = mix(green, vec3(.3, .25, .11), isDry * .7);
    float depth = mix(.16 + along * 1.25, 1., .8 - .8 * inversesqrt(spread)), lit = sunAt(at, blade.light);
    vec3 normal = normalize(blade.normal - outward * (1. - along * 1.4) * .8);
    vec3 through = LEAF_GLOW * sunlight * lit * throughLeaves(normalize(at)) * along * .5;
    color = throughAir(green * depth * (light(normal, lit, blade.light.z) + through), air(at));
}
