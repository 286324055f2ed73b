// One triangle that covers the picture, behind everything else.
out vec3 view;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4. - 1.;
    view = forward + right * corner.x * spread.x + up * corner.y * spread.y;
    gl_Position = vec4(corner, 1., 1.);
}
