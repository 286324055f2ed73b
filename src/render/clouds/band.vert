// Bands that together cover the picture.
layout(location = 0) in vec2 vertex;
out vec2 screenAt;

void main() {
    screenAt = vertex / vec2(1., CLOUD_BANDS);
    gl_Position = vec4(screenAt * 2. - 1., 0., 1.);
}
