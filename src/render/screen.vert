// One triangle that covers the picture, at the greatest depth.
layout(location = 0) in vec2 vertex;
out vec3 view;

void main() {
    vec2 corner = vertex * 2. - 1.;
    view = viewRay(corner);
    gl_Position = vec4(corner, 1., 1.);
}
