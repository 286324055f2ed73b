void main() {
    result = vec4(texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb, 1.) / (summed + 1.);
}
