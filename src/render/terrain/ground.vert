// xy: the vertex, in cells. z: 1 on the lower edge of a skirt.
layout(location = 0) in vec3 vertex;

// xy: 0 to 1 across the chunk. z: morph. w: the ground's height.
centroid out vec4 place;
// w: sunlight left by the clouds.
out vec4 spot;
out vec4 fog;
#ifndef RICH
out vec4 mirror;
#endif

void main() {
    vec2 uv = vertex.xy / cells;
    vec2 at = chunkOrigin + uv * chunkWidth;
    float morph = morphAt(at);
    // On the parent's mesh the vertex is on a corner, or halfway along an edge or a north-east to south-west diagonal.
    vec2 above = placeInParent * cells + vertex.xy * .5;
    float target = vertexHeight(parentTexture, parentSpan, vec2(floor(above.x), ceil(above.y)))
        + vertexHeight(parentTexture, parentSpan, vec2(ceil(above.x), floor(above.y)));
    float height = mix(vertexHeight(chunkTexture, chunkSpan, vertex.xy), target * .5, morph);
    // The sea is shaded on its own bed, so there is no second surface to fight with. A deep bed is drawn raised,
    // which keeps the shadows on the water in their place.
    float drawn = max(max(height, lowestDrawn), seaLevel - .5 - length(at) * .006) - vertex.z * skirtDepth;

    place = vec4(uv, morph, height);
    spot.xyz = vec3(at.x, drawn - altitude, at.y);
    spot.w = cloudShadow(spot.xyz);
    fog = air(spot.xyz);
#ifndef RICH
    mirror = reflection(normalize(spot.xyz), vec3(0., 1., 0.), spot.w, .012);
#endif
    gl_Position = project(spot.xyz);
}
