// xy: the vertex, in cells. z: 1 on the lower edge of a skirt.
layout(location = 0) in vec3 vertex;

// How far a cliff's blocks stand out from it, on the map. They never go in, or the shadow map would have them in its shade.
vec2 ledge(vec2 uv, vec3 at) {
    vec3 normal = leaning(picture(chunkTexture, chunkTexel, uv, 1.).xy);
    vec2 heights = vec2(textureLod(groundDetails, vec3(at.zy / 32., DETAIL_ROCK), 3.).a, textureLod(groundDetails, vec3(at.xy / 32., DETAIL_ROCK), 3.).a);
    float rock = max(picture(chunkTexture, chunkTexel, uv, 0.).a * 4. - 3., 0.);
    return normal.xz * dot(smoothstep(.25, .75, heights), normal.xz * normal.xz) * rock * falling(.55, .75, normal.y) * 2.;
}

void main() {
    vec2 uv = vertex.xy / cells;
    vec2 at = chunkOrigin + uv * chunkWidth;
    float morph = 0., height = vertexHeight(chunkTexture, chunkSpan, vertex.xy);
#ifndef UNMORPHED
    // On the parent's mesh the vertex is on a corner, or halfway along an edge or a north-east to south-west diagonal.
    vec2 above = placeInParent * cells + vertex.xy * .5;
    float target = vertexHeight(parentTexture, parentSpan, vec2(floor(above.x), ceil(above.y)))
        + vertexHeight(parentTexture, parentSpan, vec2(ceil(above.x), floor(above.y)));
    morph = morphAt(at);
    height = mix(height, target * .5, morph);
#endif
    // The sea is shaded on its own bed, so there is no second surface to fight with. A deep bed is drawn raised,
    // which keeps the shadows on the water in their place.
    float drawn = max(max(height, lowestDrawn), seaLevel - .5 - length(at) * .006) - vertex.z * skirtDepth;

    place = vec4(uv, morph, height);
    spot.xyz = vec3(at.x, drawn - altitude, at.y);
#if defined(NEAR) && !defined(FACETS) && !defined(PLAIN)
    spot.xz += ledge(uv, vec3(at.x + nearOrigin.x, height, at.y + nearOrigin.y)) * (1. - morph) * smoothstep(2., 9., length(spot.xyz));
#endif
    spot.w = cloudShadow(spot.xyz);
#if defined(RICH) || defined(WATER)
    spot.w *= relit(uv);
#endif
#ifdef RICH
    fog = air(spot.xyz);
#else
    vec4 fog = air(spot.xyz), shape = picture(chunkTexture, chunkTexel, uv, 1.);
    float reach = length(spot.xyz), slant = max(abs(spot.y) / reach, .2);
    direct = vec4(sunlight * spot.w * fog.rgb, log2(reach * pixel * 8. / slant));
    ambient = vec4(light(leaning(mix(shape.xy, vec2(.5), step(height, seaLevel))), 0., shape.w) / shape.w * fog.rgb, 200. / (200. + reach));
    hazeLight = vec4(throughAir(vec3(0.), fog), litterShare(spot.xyz));
#ifdef WATER
    mirror = reflection(spot.xyz / reach, vec3(0., 1., 0.), spot.w, .012);
    mirror.rgb *= fog.rgb;
#endif
#endif
    gl_Position = project(spot.xyz);
}
