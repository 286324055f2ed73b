in vec3 view;

void main() {
    vec3 ray = normalize(view);
#ifdef RICH
    // Four samples between texels hide the noise of the march.
    vec2 at = gl_FragCoord.xy * screenTexel, spacing = (summed > 0. ? .35 : .8) / vec2(textureSize(source, 0));
    vec4 by = vec4(1., .4, -.4, 1.) * spacing.xyxy;
    vec4 sum = textureLod(source, at + by.xy, 0.) + textureLod(source, at - by.xy, 0.)
        + textureLod(source, at + by.zw, 0.) + textureLod(source, at - by.zw, 0.);
    vec4 cloud = vec4(sum.xyz * vec3(1.6, 1.4, 18.) / max(sum.w, 1e-3), sum.w * .25);
    cloud.w = mix(cloud.w, smoothstep(.1, .9, cloud.w), .5);
    cloud.z = exp2(clamp(cloud.z, 1., 18.));
#else
    vec4 cloud = sheet(ray, sheetShape(ray));
#endif
    vec4 color = cloudColor(cloud, ray);
    if (color.a < .003) discard;
    // A little nearer than it is, so that cloud on a slope is not cut by it.
    gl_FragDepth = clamp(1. - near * length(view) / (cloud.z * .85), 0., 1.);
    emit(color.rgb);
    result *= color.a;
}
