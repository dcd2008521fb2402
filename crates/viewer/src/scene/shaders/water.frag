// The surface of water, over a picture of all the rest, which it bends and mirrors.

uniform sampler2D surface, behind;
uniform highp sampler2D ground, depths;
uniform mat4 matrix;
uniform vec4 corner;
// A depth d of the picture is planes.y / (2 d - 1 - planes.x) metres ahead.
uniform vec2 planes;
// How far the current has carried its pattern, from 0 to 1.
uniform float carried;
uniform float cells;
in vec2 cell;
out vec4 result;

const int STEPS = 30, HALVINGS = 5;
// The seconds for which one pattern is carried along.
const float CARRY = 2.0;
// Ripples blur the clouds that they mirror by this share of the clouds' span.
const float CLOUD_BLUR = 0.004;
const mat2 SWAPPED = mat2(0.0, 1.0, 1.0, 0.0);

// Undoes `finish`.
vec3 unfinish(vec3 shown) {
    vec3 color = min(toLinear(shown), 0.995);
    color *= inversesqrt(1.0 - color * color);
    return (sqrt(1.0 + 1.4 * color) - 1.0) / 0.7;
}

float ahead(vec2 screen) {
    ivec2 size = textureSize(depths, 0);
    float depth = texelFetch(depths, clamp(ivec2(screen * vec2(size)), ivec2(0), size - 1), 0).r;
    return depth == 1.0 ? 1e30 : planes.y / (2.0 * depth - 1.0 - planes.x);
}

// A place on the screen, and how far ahead it is.
vec3 project(vec3 at) {
    vec4 clip = matrix * vec4(at, 1.0);
    return vec3(0.5 + 0.5 * clip.xy / clip.w, clip.w);
}

// The colour that a ray meets in the picture, and the confidence of that hit.
vec4 march(vec3 direction, float distance) {
    float from = 0.0, to = 0.02 * distance + 0.2;
    float growth = pow(far / to, 1.0 / float(STEPS));
    for (int turn = 0; turn < STEPS; turn++) {
        vec3 at = project(position + direction * to);
        if (at.z <= 0.0 || at.y > 1.0) break;
        if (at.z > ahead(at.xy)) {
            float before = from, after = to;
            for (int halving = 0; halving < HALVINGS; halving++) {
                float middle = 0.5 * (before + after);
                at = project(position + direction * middle);
                if (at.z > ahead(at.xy)) after = middle; else before = middle;
            }
            at = project(position + direction * after);
            // What stands far in front of the ray hides it, and is not met by it.
            if (ahead(at.xy) > project(position + direction * from).z * 0.7) return vec4(unfinish(textureLod(behind, at.xy, 0.0).rgb), ease(1.0, 0.9, at.y));
        }
        from = to;
        to *= growth;
    }
    return vec4(0.0);
}

// The fall of the water's level for each metre east and south, from the texels that are wet.
vec2 fall() {
    int size = textureSize(ground, 0).x;
    ivec2 middle = clamp(ivec2(texelOf(cell / cells, float(size - 3)) * float(size)), 1, size - 2);
    vec2 here = texelFetch(ground, middle, 0).xy, sum = vec2(0.0), count = vec2(1e-6);
    for (int side = 0; side < 4; side++) {
        ivec2 by = ivec2(side & 1, 1 - (side & 1)) * ((side & 2) - 1);
        vec2 other = texelFetch(ground, middle + ivec2(by.x, -by.y), 0).xy;
        float counts = step(1e-4, min(here.y, other.y));
        sum += counts * vec2(by) * ((here.x - other.x) + (here.y - other.y));
        count += counts * abs(vec2(by));
    }
    return sum / count * float(size - 3) / corner.w;
}

// Ripples, and noise for foam, as the current has moved them.
vec3 eddies(vec2 at, mat2 across, vec2 current, float phase) {
    at -= current * CARRY * (phase - 0.5);
    vec2 ripple = wave(sampleAt(waves, at, across, 1.0 / 32.0), turn) + 0.7 * wave(sampleAt(waves, TURNED * at, TURNED * across, 1.0 / 32.0), turn.yx);
    // The current draws the pattern out into streaks.
    float foam = 0.0;
    for (int tap = 0; tap < 4; tap++) foam += sampleAt(noise, at - 0.12 * float(tap) * current, across, 1.0 / 8.0).b;
    foam = 0.7 * foam / 4.0 + 0.3 * sampleAt(noise, at, across, 1.0 / 4.0).a;
    return vec3(ripple, foam - 0.5) * (1.0 - abs(2.0 * phase - 1.0));
}

void main() {
    float depth = textureLod(surface, uv, tileLevel()).z, distance = isMap > 0.5 ? 2.0 * far : length(position);
    float wet = clamp(0.5 + depth / (fwidth(depth) + 1e-5), 0.0, 1.0);
    // Derivatives are undefined once a neighbour has been discarded, so all are taken here.
    mat2 across = mat2(dFdx(position.xz), dFdy(position.xz));
    if (wet == 0.0) discard;
    vec3 direction = isMap > 0.5 ? vec3(0.0, -1.0, 0.0) : position / distance;
    vec2 at = eye.xz + position.xz;

    vec2 downhill = fall();
    float slope = length(downhill), flowing = ease(0.0003, 0.003, slope), isSea = step(abs(waterLevel + eye.y), 0.02 + 0.0002 * distance);
    vec2 current = downhill / (slope + 1e-9) * min(10.0 * sqrt(slope), 3.0) * flowing;
    vec3 stirred = eddies(at, across, current, carried) + eddies(at + 7.3, across, current, fract(carried + 0.5));
    vec2 rollers = wave(sampleAt(waves, at, across, 1.0 / 128.0), turn) + 0.6 * wave(sampleAt(waves, at.yx, SWAPPED * across, 1.0 / 2048.0), turn.yx).yx;
    float rapids = ease(0.02, 0.2, slope), breeze = ease(0.35, 0.7, sampleAt(noise, at, across, 1.0 / 1024.0).g);
    float swell = mix(0.012 + 0.05 * breeze, 0.2, isSea) * (0.35 + 0.65 * ease(0.0, 3.0, depth));
    vec2 ripple = swell * (rollers + 0.6 * stirred.xy) + (0.07 * flowing + 0.25 * rapids) * stirred.xy - 0.5 * downhill / (1.0 + slope);
    vec3 up = normalize(vec3(-ripple.x, 1.0, -ripple.y)), mirrored = reflect(direction, up);
    mirrored.y = abs(mirrored.y);

    vec4 light = daylight(position.xz);
    float sunShare = light.x * treeShade(position, light.z);
    // Waves far out are too many to show a cloud.
    vec3 mirror = skyColor(mirrored + vec3(0.0, 0.06 * isSea, 0.0));
    mirror = mix(clouded(mirror, mirrored, mat2(CLOUD_BLUR)), mirror, isSea * ease(0.0, 500.0, distance)) * light.y * light.y;
    mirror = haze(mirror + sunlight * sunShare * glint(mirrored, distance), direction, distance);

    vec2 screen = gl_FragCoord.xy / vec2(textureSize(behind, 0)), bent = screen;
    if (isMap < 0.5) {
        vec4 met = march(mirrored, distance);
        mirror = mix(mirror, met.rgb, met.a * (1.0 - 0.45 * isSea));
        bent += 0.5 * ripple * min(depth, 1.0) / (2.0 + distance);
        if (ahead(bent) < project(position).z) bent = screen;
    }
    float glance = 1.0 - max(-dot(direction, up), 0.0), edge = wet * ease(-0.01, 0.05, depth);
    float fresnel = 0.02 + mix(0.85, 0.62, isSea) * glance * glance * glance * glance * glance;
    vec3 color = mix(unfinish(textureLod(behind, bent, 0.0).rgb), mirror, fresnel * edge);

    float surf = isSea * 0.75 * ease(0.25, 0.0, depth * (1.0 + 1.5 * rollers.x));
    // White water stays where the bed makes it, with pools between.
    float riffle = ease(0.35, 0.65, 0.6 * sampleAt(noise, at, across, 1.0 / 128.0).b + 0.4 * sampleAt(noise, at, across, 1.0 / 32.0).b);
    float churn = max(rapids * mix(0.15, 0.75, riffle), surf), blur = 0.22 + 0.3 * ease(20.0, 400.0, distance);
    float foam = min(2.0 * churn, 1.0) * ease(-blur, blur, 2.6 * stirred.z + 0.6 * churn - 0.4);
    // A waterfall is white all over, in streaks that run down it.
    float falling = ease(0.5, 1.4, slope);
    if (falling > 0.0) {
        vec2 fallen = vec2(dot(at, vec2(-downhill.y, downhill.x)) / slope, 0.12 * (eye.y + position.y) + 4.0 * carried);
        float streaks = textureLod(noise, fallen / 4.0, 0.0).b;
        foam = mix(foam, 0.55 + 0.45 * ease(0.3, 0.6, streaks), falling);
    }
    vec3 white = haze(0.75 * illumination(up, 0.15 + 0.85 * sunShare, light.y), direction, distance);
    result = vec4(finish(mix(color, white, foam * edge)), 1.0);
}
