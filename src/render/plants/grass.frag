centroid in vec3 color;

void main() {
    emit(max(color, 0.));
}
