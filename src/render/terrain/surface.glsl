// What the quick and the rich shading of the ground have in common. FACETS is the low-poly style, and PLAIN the flat.

// The middle of the mesh triangle that holds a place.
vec2 facet(vec2 uv) {
    vec2 at = min(uv, .9999) * cells;
    return (floor(at) + (dot(fract(at), vec2(1.)) > 1. ? .667 : .333)) / cells;
}

// One of the chunk's pictures, morphed into its parent's as the mesh is.
vec4 surfaceAt(vec2 uv, float which) {
    vec2 above = placeInParent + uv * .5;
#ifdef FACETS
    if (which == 0.) {
        uv = facet(uv);
        above = facet(above);
    }
#endif
#ifdef UNMORPHED
    return picture(chunkTexture, chunkTexel, uv, which);
#else
    return mix(picture(chunkTexture, chunkTexel, uv, which), picture(parentTexture, parentTexel, above, which), place.z);
#endif
}

vec4 surface(float which) {
    return surfaceAt(place.xy, which);
}

vec3 normalOf(vec4 shape) {
#ifdef FACETS
    return normalize(cross(dFdx(spot.xyz), dFdy(spot.xyz)));
#else
    return leaning(shape.xy);
#endif
}

// How much of a river or a lake shows, from the first picture.
float inlandOf(vec4 ground) {
    return smoothstep(.03, .65, 1. - 2. * ground.a);
}

// Its flow in metres a second, from the second.
vec2 flowOf(vec4 shape) {
    vec2 root = shape.xy * 6. - 3.;
    return root * length(root);
}

// From 0 on calm water to 1 on a fall.
float whiteness(vec2 flow) {
    return smoothstep(1.4, 5.5, length(flow));
}

// 1 on the dark green of a forest.
float canopyOf(vec3 color) {
    return clamp(2. - color.r * 33., 0., 1.) * clamp((color.g - max(color.r, color.b) * 1.15) * 350., 0., 1.);
}

// That green is the canopy's, so under trees that are drawn this much is added to make it litter.
vec3 litter(float canopy) {
    return vec3(.054, .04, .014) * canopy;
}

// The colour under the surface of water that is `depth` metres deep, over a lit bed.
vec3 underwater(vec3 bed, float depth, vec3 daylight) {
    float clear = clarity / (clarity + depth * (1. + depth / clarity));
    float square = clear * clear;
    return mix(mix(deep, shallow, clear) * daylight, bed * .8, square * square);
}
