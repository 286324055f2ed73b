// One frond of a fern or one shoot of a bush, which arches out from its plant; or one card of flowers.
centroid out vec2 uv;
// The light, as it arrives through the air, and the haze that is added.
centroid out vec3 lighting;
flat out vec3 hazeLight;
flat out vec3 green;
flat out vec3 petal;

void main() {
    bool isFern = int(growthKind) == GROWTH_FERNS;
    Thing herb = scattered(isFern ? 8. : 2., isFern ? 8. : 16., isFern ? 3.2 : 5.);
    float along = isFern ? vertex.y / 4. : vertex.y, across = vertex.x - .5;
    vec3 outward = level((tile.z + vertex.z) * (isFern ? 2.4 : 1.57) + herb.own.x * .5), aside = cross(outward, vec3(0., 1., 0.)), shape;
    float size = herb.size * (isFern ? (.5 + herb.tufted.x * .65) * (.7 + herb.own.y * .4) : .24 + herb.own.y * .18);
    float isBush = float(isFern && fract(herb.tufted.x * 17.) < .3);
    if (isFern) {
        float rise = .6 + herb.own.z * (.55 + isBush * .6) + isBush * .3;
        shape = outward * along * (1.3 - rise * .45) * (.6 + along * .4) + aside * across * (.42 + isBush * .5);
        shape.y = along * (rise - along * .62) * 1.15 + across * (herb.own.y - .5) * .2;
    } else {
        shape = aside * across * .8 + outward * along * (herb.own.z - .3) * .7 + vec3(0., along, 0.);
    }
    shape.xz += DOWNWIND * along * along * gust(herb.foot.xz) * (.07 + .04 * sin(time * 3. + herb.own.x * 20.));
    vec3 at = herb.foot + (shape + (outward * .16 - vec3(0., .1, 0.)) * isBush) * size;
    gl_Position = project(at);

    vec4 spray = isBush > 0. ? SPRAY_LEAVES : isFern ? SPRAY_FERN : SPRAY_FLOWERS, fog = air(at);
    uv = mix(spray.xy, spray.zw, vec2(vertex.x, along));
    // Its own leaves shade the middle of a plant.
    float lit = sunAt(at, herb.light) * (isFern ? along * (.35 + herb.own.y * .75) : 1.), choice = fract(herb.tufted.z * 2. + herb.tufted.x * .35);
    vec3 through = LEAF_GLOW * sunlight * lit * throughLeaves(normalize(at)) * .4;
    lighting = (light(normalize(herb.normal + outward * (along - .5)), lit, herb.light.z) + through) * (.6 + along * .6) * fog.rgb;
    hazeLight = throughAir(vec3(0.), fog);
    green = mix(vec3(.075, .135, .035), vec3(.15, .19, .04), herb.tufted.y * .6 + herb.own.x * .4) * (.72 - isBush * .27);
    petal = isFern ? green : choice < .4 ? vec3(.75, .74, .68) : choice < .75 ? vec3(.8, .55, .03) : choice < .9 ? vec3(.25, .16, .6) : vec3(.6, .14, .3);
}
