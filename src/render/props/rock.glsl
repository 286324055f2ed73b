// Bare rock, laid on from three sides. xyz: its slope. w: its brightness, about 0.
vec4 rockDetail(vec3 at, vec3 normal) {
    vec3 weight = normal * normal;
    weight *= weight * weight;
    weight /= weight.x + weight.y + weight.z;
    vec4 east = (texture(groundDetails, vec3(at.zy, DETAIL_ROCK)) - .5) * weight.x;
    vec4 top = (texture(groundDetails, vec3(at.xz, DETAIL_ROCK)) - .5) * weight.y;
    vec4 south = (texture(groundDetails, vec3(at.xy, DETAIL_ROCK)) - .5) * weight.z;
    return vec4(vec3(top.y + south.y, east.z + south.z, top.z + east.y) * 2., east.r + top.r + south.r);
}
