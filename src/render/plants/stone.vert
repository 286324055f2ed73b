// A loose stone, of six sides and three rings. The first of a tile are the largest, and so are seen from furthest.
out vec3 spot;
// xy: in the rock's texture. z: 0 where it meets the ground.
out vec3 skin;
flat out vec3 color;
// Of the sun and of the sky.
flat out vec2 shares;
flat out vec4 fog;

void main() {
    Thing stone = scattered(1., 8., 1.5);
    float radius = .022 * inversesqrt(stone.rank) * (.45 + stone.own.y * .7) * stone.size;
    // The last ring closes in a point.
    float side = vertex.y < 3. ? mod(vertex.x, 6.) : 0.;
    vec3 luck = random(ivec3(side, vertex.y, stone.own.x * 1e6));
    vec2 ring = vec2[](vec2(.85, -.5), vec2(1.05, .22), vec2(.62, .66), vec2(.15, .74))[int(vertex.y)];
    vec3 shape = level((side + luck.x * .7) * 1.0472) * ring.x * (.7 + luck.y * .5) * vec3(1.25, 1., .85);
    shape.y = (ring.y + luck.z * .24 + shape.x * (stone.tufted.x - .5) * .6) * (.55 + stone.own.z * .5);
    vec3 turn = level(stone.own.x * 6.2832), across = cross(stone.normal, turn);
    spot = stone.foot + mat3(cross(across, stone.normal), stone.normal, across) * shape * radius;
    gl_Position = project(spot);

    skin = vec3((shape.xz + shape.y * .7) * radius * .5 + stone.own.xy, shape.y);
    // Among plants and in snow it is grey.
    color = mix(stone.color, vec3(.12, .118, .1), max(smoothstep(1., 1.15, stone.color.g / stone.color.r), smoothstep(.25, .4, stone.color.b))) * (.75 + stone.tufted.y * .7);
    shares = vec2(sunAt(stone.foot + vec3(0., radius, 0.), stone.light), stone.light.z);
    fog = air(stone.foot);
}
