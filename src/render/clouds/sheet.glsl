// What all ways of drawing clouds share. A cloud is its light from the sun and from the sky, its distance, and its cover.

// Metres beyond which there are none.
#define CLOUD_REACH (viewDistance * .9)

// They fade out before that.
float cloudFade(float reach) {
    return falling(CLOUD_REACH * .55, CLOUD_REACH, reach);
}

// The colour of a cloud through the air, and its cover.
vec4 cloudColor(vec4 cloud, vec3 ray) {
    vec3 color = cloudlight * cloud.x + (skylight * .85 + cloudlight * max(sun.y, 0.) * .09) * cloud.y;
    return vec4(throughAir(color, air(ray * cloud.z)), cloud.w * cloudFade(cloud.z));
}

// The quick shaders have the clouds as one flat sheet. This is how far along a ray it lies.
float sheetReach(vec3 ray) {
    return cloudSheet * ray.y > 0. ? min(cloudSheet / ray.y, CLOUD_REACH) : CLOUD_REACH;
}

// Its cloudiness there, which is a little more than that of the clouds' undersides, since it has no sides.
float sheetShape(vec3 ray) {
    float reach = sheetReach(ray);
    return cloudiness(ray.xz * reach, .8 + reach * 8e-5) - .15 + reach * 2e-5;
}

// It is lit on top, and grey underneath.
vec4 sheet(vec3 ray, float shape) {
    float lit = cloudSheet > 0. ? .6 - .38 * min(shape, 1.3) : .42 + .14 * min(shape, 1.5);
    return vec4(lit * (1. + sunward(ray)), .8, sheetReach(ray), smoothstep(0., .55, shape));
}
