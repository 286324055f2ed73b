// Sums the light of the clouds along a ray, after Schneider (2015), with the octaves of Wrenninge (2013) for light that
// has scattered many times. `source` is the terrain's depth. composite.frag reads the result.
in vec2 screenAt;

// The share of light that a metre of dense cloud takes.
const float EXTINCTION = .022;
// Metres that are added to a distance before the length of a step is taken as a share of it.
const float SLACK = 1500.;

// Over 0 where there may be cloud. Its underside is flat, and it narrows upwards.
float outline(vec3 at) {
    float height = (at.y - cloudBase) / cloudDepth;
    float shape = min(cloudiness(at.xz, 2.6), 1.9);
    return shape - height * (1.1 + height * height * 1.6) - max(.07 - height, 0.) * 26.;
}

float billow(vec3 at, float size, float blur) {
    vec2 map = at.xz + farOrigin + drift;
    return textureLod(cloudNoise, vec3(map.x, at.y + altitude - time * wind * 2., map.y) / size, blur).r - .5;
}

// Billows grow out of the sides and the top, and hardly out of the underside.
float billowed(vec3 at, float shape, float blur) {
    return shape + (billow(at, 4096., blur - 1.) - .12) * (1.1 + 1.3 * clamp((at.y - cloudBase) / cloudDepth * 4., 0., 1.));
}

float scattered(float facing, float g) {
    return (1. - g * g) * pow(1. + g * g - 2. * g * facing, -1.5);
}

void main() {
    vec3 view = viewRay(screenAt * 2. - 1.), ray = normalize(view);
    float depth = 0.;
    for (int corner = 0; corner < 4; corner++) {
        vec2 at = screenAt + (vec2(corner & 1, corner >> 1) - .5) * screenTexel * 3.;
        depth = max(depth, textureLod(source, clamp(at, screenTexel, 1. - screenTexel), 0.).r);
    }
    vec2 sides = (cloudBase + vec2(0., cloudDepth)) / (abs(ray.y) < 1e-5 ? 1e-5 : ray.y);
    float start = max(min(sides.x, sides.y), 0.);
    float end = min(min(max(sides.x, sides.y), CLOUD_REACH), near / max(1. - depth, 1e-9) * length(view));

    // Steps grow with the distance. They start at random, by the interleaved gradient noise of Jimenez (2014).
    float growth = max(pow(max(end + SLACK, 1.) / (start + SLACK), 1. / cloudSteps), 1.009);
    float luck = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(.06711056, .00583715))) + summed * .618034);
    float reach = (start + SLACK) * pow(growth, luck) - SLACK;
    float facing = dot(ray, sun);
    float phase = .55 * scattered(facing, -.15) + .22 * min(scattered(facing, .62), 7.);
    vec3 sum = vec3(0.);
    float clear = 1.;
    while (reach < end && clear > .02) {
        float shape;
        // A software renderer runs both sides of a branch, but does leave a loop.
        while ((shape = outline(ray * reach)) < -.6 && reach < end) reach += (reach + SLACK) * (growth - 1.);
        vec3 at = ray * reach;
        float stride = (reach + SLACK) * (growth - 1.), blur = log2(reach * pixel * .06);
        float fine = billow(at, 1024., blur + 1.) * 1.1;
        // What lies apart from the body of a cloud is only a wisp.
        float body = clamp(shape * 1.6 + .3, .06, 1.);
        shape = billowed(at, shape, blur) + fine;
        // A long step sees a softer edge, which keeps its noise down.
        float cover = reach < end ? 1. - exp(-clamp(shape, 0., .6) * min(stride * EXTINCTION * 4., 5.) * body) : 0.;
        if (cover > 0.) {
            vec3 beside = at + sun * 70., beyond = at + sun * 380.;
            float toSun = clamp(billowed(beside, outline(beside), blur) - fine * .3 + .12, 0., .7) * 4.6 + clamp(outline(beyond), 0., 1.) * 4.5;
            float height = (at.y - cloudBase) / cloudDepth;
            float lit = exp(-toSun) * phase * .6 + exp(-toSun * .25) * (.13 + height * .12);
            sum += vec3(lit, .5 + height * .6, log2(reach + 1.)) * cover * clear;
            clear *= 1. - cover;
        }
        reach += stride;
    }
    float cover = min((1. - clear) / .98, 1.);
    result = vec4(sum / vec3(1.6, 1.4, 18.) * cover / max(1. - clear, 1e-4), cover);
}
