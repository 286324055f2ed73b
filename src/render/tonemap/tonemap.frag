void main() {
    emit(texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb);
}
