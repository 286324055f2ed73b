// A grid that covers the picture, at the greatest depth.
layout(location = 0) in vec2 vertex;
out vec3 view;
#ifndef RICH
// The finished colours of the sky, the sun, and thin and thick cloud.
out vec3 sky;
flat out vec3 sunColor;
out vec3 thin;
out vec3 thick;
#endif

void main() {
    vec2 corner = vertex * 2. / float(SKY_CELLS) - 1.;
    view = viewRay(corner);
    gl_Position = vec4(corner, 1., 1.);
#ifndef RICH
    vec3 ray = normalize(view);
    sky = encoded(skyColor(ray));
    sunColor = encoded(sunlight * 5.);
    thin = encoded(cloudColor(sheet(ray, 0.), ray).rgb);
    thick = encoded(cloudColor(sheet(ray, 1.3), ray).rgb);
#endif
}
