// The light on props. Models and impostors share it, so that one takes over from the other in the same tone.

// 0 where a prop is a model and 1 where it is an impostor. `fade` is its chunk's.
float impostorShare(vec3 middle, float fade) {
    return max(clamp(length(middle) / modelRange * 4. - 3., 0., 1.), fade);
}

vec3 barkColor(int model) {
    int kind = model / VARIANTS;
    return kind == KIND_CONIFER ? vec3(.1, .078, .056) : kind == KIND_PALM ? vec3(.2, .17, .13)
        : model % VARIANTS == 2 ? vec3(.16, .15, .125) : vec3(.125, .11, .088);
}

// The share of the sun on a surface that faces it this far. It wraps round a crown.
float sunOn(float facing, float isLeaf) {
    return mix(max(facing, 0.), smoothstep(-.55, .95, facing) * .85 + .04, isLeaf);
}

// Its neighbours shade the lower part of a tree. They show in the `sky` that is left at its foot.
float amongNeighbours(float height, float sky) {
    return mix(1., .12 + .88 * smoothstep(0., .85, height), clamp((.72 - sky) * 6., 0., 1.));
}

// The colour that light takes on in a leaf, and how much of it comes through along a ray.
const vec3 LEAF_GLOW = vec3(1.25, 1.2, .35);

float throughLeaves(vec3 ray) {
    float facing = max(dot(ray, sun) * .6 + .4, 0.);
    return facing * facing * facing;
}
