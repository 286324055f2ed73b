// The draw modes that explain the terrain. `mode` is 1 for noise, 2 for color, 3 for mesh and 4 for lod.

// The world's colour regions, from its lowest ground to its highest.
uniform sampler2D aside;

// 1 on a line, where a coordinate is whole.
float lines(vec3 at) {
    vec3 away = abs(fract(at + .5) - .5) / max(fwidth(at), 1e-6);
    return 1. - min(min(min(away.x, away.y), away.z), 1.);
}

vec3 levelColor(float level) {
    return .6 + .33 * cos(level * 1.25 + vec3(0., 2.1, 4.2));
}

void main() {
    float share = (place.w - lowest) / heightRange;
    float relief = .78 - dot(normalOf(surface(1.)).xz, vec2(.3, .2));
    vec3 color = vec3(share);
    if (mode == 2.) {
        color = texelFetch(aside, ivec2(clamp(share * 2048., 0., 2047.), 0), 0).rgb;
        // The table holds square roots of linear colours.
        color = mix(color * color * 12.92, 1.055 * pow(color, vec3(2. / 2.4)) - .055, step(.056, color));
    } else if (mode == 3.) {
        vec2 at = place.xy * cells;
        color = mix(vec3(.16, .22, .3) * relief, vec3(.62, .86, 1.) * relief, lines(vec3(at, at.x + at.y)));
    } else if (mode == 4.) {
        float level = log2(chunk[0].z);
        color = mix(levelColor(level), levelColor(level + 1.), place.z) * relief * (1. - .45 * lines(place.xyx));
    }
    result = vec4(color, 1.);
}
