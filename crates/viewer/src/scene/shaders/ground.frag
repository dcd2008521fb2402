// The ground close up, and the beds of its waters.

// The colour's alpha is the weight of snow, and `cover` has those of grass, sand, scree and rock.
uniform sampler2D surface, color, cover;
// 1 if the world has trees.
uniform float wooded;
out vec4 result;

// The place in metres, and how it changes across a pixel.
vec3 place, acrossX, acrossY;

vec4 grain(int material, vec2 at, vec2 dx, vec2 dy, float scale) {
    return textureGrad(materials, vec3(at * scale, float(material)), dx * scale * footprint, dy * scale * footprint) - 0.5;
}

// Samples a material from above, at two scales that hide each other's repeats.
vec4 fromAbove(int material, float size, float coarse) {
    vec4 small = grain(material, place.xz, acrossX.xz, acrossY.xz, 1.0 / size);
    vec4 large = grain(material, TURNED * place.xz, TURNED * acrossX.xz, TURNED * acrossY.xz, 1.0 / (16.0 * size));
    large.xy = 0.2 * (large.xy * TURNED);
    return mix(small, large, coarse) * 1.3;
}

vec4 rockFace(vec2 at, vec2 dx, vec2 dy, float distance) {
    float away = ease(15.0, 120.0, distance);
    vec4 face = grain(ROCK, at, dx, dy, 1.0 / 8.0) + mix(0.25, 0.9, away) * grain(ROCK, at, dx, dy, 1.0 / 64.0);
    return face + 0.55 * (away < 1.0 ? (1.0 - away) * grain(ROCK, at, dx, dy, 0.5) : ease(120.0, 900.0, distance) * grain(ROCK, at, dx, dy, 1.0 / 256.0));
}

// Samples a material triplanarly, so that it does not stretch. Gives the tone and the height.
vec2 rock(vec3 normal, float dip, float distance, out vec3 tilt) {
    vec3 weights = normal * normal * vec3(1.0, 0.45, 1.0);
    weights /= max(weights.x, max(weights.y, weights.z));
    weights = pow(weights + 1e-3, vec3(10.0));
    weights /= weights.x + weights.y + weights.z;
    vec4 east = vec4(0.0), top = east, south = east;
    if (weights.x > 0.01) east = weights.x * rockFace(place.zy + vec2(0.0, dip), acrossX.zy, acrossY.zy, distance);
    if (weights.y > 0.01) top = weights.y * rockFace(place.xz + vec2(0.0, dip), acrossX.xz, acrossY.xz, distance);
    if (weights.z > 0.01) south = weights.z * rockFace(place.xy + vec2(0.0, dip), acrossX.xy, acrossY.xy, distance);
    tilt = vec3(top.x + south.x, east.y + south.y, top.y + east.x);
    return east.zw + top.zw + south.zw;
}

void main() {
    float level = tileLevel(), distance = isMap > 0.5 ? 2.0 * far : length(position);
    vec4 shape = textureLod(surface, uv, level), paint = textureLod(color, uv, level), covered = textureLod(cover, uv, level);
    vec3 direction = isMap > 0.5 ? vec3(0.0, -1.0, 0.0) : position / distance;
    place = eye + position;
    acrossX = dFdx(position);
    acrossY = dFdy(position);
    vec4 patches = texture(noise, place.xz / 64.0), wide = texture(noise, place.xz / 512.0);
    float depth = shape.z, wet = clamp(0.5 + depth / (fwidth(depth) + 1e-5), 0.0, 1.0);
    vec3 normal = normalize(vec3(-shape.x, 1.0, -shape.y)), albedo = toLinear(paint.rgb);
    float near = ease(500.0, 60.0, distance);

    float weights[6] = float[6](covered.x, max(1.0 - dot(covered, vec4(1.0)) - paint.a, 0.0), covered.y, covered.z, covered.w, paint.a);
    float barren = weights[GRASS] * reddish(albedo) * (1.0 - isBanded);
    weights[GRASS] -= barren;
    weights[SCREE] += 0.4 * barren;
    weights[SAND] += 0.6 * barren;
    vec3 blended = vec3(1e-4);
    for (int material = 0; material < 6; material++) blended += weights[material] * usual[material];
    // Nothing loose stays on a wall, whatever the bands say.
    float bare = ease(0.62, 0.5, normal.y - 0.25 * (1.0 - isBanded)) * (1.0 - paint.a);
    for (int material = 0; material < 6; material++) weights[material] = mix(weights[material], float(material == ROCK), bare);

    // Where materials meet, the one that stands highest shows, and not a smear of both.
    vec3 tilts[6];
    vec2 looks[6];
    float scores[6], best = -1.0;
    for (int material = 0; material < 6; material++) {
        tilts[material] = vec3(0.0);
        looks[material] = vec2(0.0);
        scores[material] = -2.0;
        if (weights[material] < 0.02) continue;
        if (material == ROCK) {
            looks[ROCK] = rock(normal, 9.0 * wide.r, distance, tilts[ROCK]);
        } else {
            float coarse = material == SCREE ? ease(0.5, 0.62, patches.g + 0.0007 * distance) : 0.35;
            vec4 own = fromAbove(material, material <= SOIL ? 2.0 : 4.0, coarse);
            tilts[material] = vec3(own.x, 0.0, own.y);
            looks[material] = own.zw;
        }
        float ragged = (material == GRASS || material == SNOW ? 1.0 : -1.0) * (0.5 * patches.b + 0.4 * wide.b - 0.45);
        scores[material] = weights[material] + (0.9 * looks[material].y + ragged) * min(5.0 * weights[material], 1.0);
        best = max(best, scores[material]);
    }
    vec3 tilt = vec3(0.0), sharp = vec3(0.0);
    vec2 look = vec2(0.0);
    float shares[6], sum = 1e-6, softness = mix(0.6, 0.1, ease(2500.0, 30.0, distance));
    for (int material = 0; material < 6; material++) sum += shares[material] = ease(best - softness, best, scores[material]);
    for (int material = 0; material < 6; material++) {
        shares[material] /= sum;
        tilt += shares[material] * tilts[material];
        look += shares[material] * looks[material];
        sharp += shares[material] * usual[material];
    }
    // Removes the blue that a band of water leaves on the shore, and lets shallows show their bed.
    float bluish = ease(0.0, 0.05, albedo.b - albedo.r) * (1.0 - paint.a) * (1.0 - covered.w);
    albedo = mix(albedo * mix(clamp(sharp / blended, 0.04, 25.0), vec3(1.0), bluish), sharp * vec3(0.7, 0.75, 0.6), bluish * near * ease(3.0, 0.0, depth));
    albedo = min(albedo, 0.95);

    float forest = shares[SOIL] * ease(1.1, 1.5, albedo.g / (albedo.r + 1e-4));
    albedo = mix(albedo, usual[GRASS], 0.45 * near * forest * isBanded);
    albedo = mix(albedo, grassColor(albedo, patches, wide, distance), shares[GRASS] + near * forest);
    albedo *= 1.0 - 0.3 * near * (shares[SOIL] - forest);
    // Tussocks and hummocks, which keep the middle distance from looking smooth.
    float turf = shares[GRASS] + forest;
    if (turf > 0.0) {
        vec4 tussocks = grain(GRASS, place.xz, acrossX.xz, acrossY.xz, 1.0 / 32.0) + 0.7 * grain(SOIL, place.zx, acrossX.zx, acrossY.zx, 1.0 / 128.0).yxzw;
        tilt += 0.9 * turf * vec3(tussocks.x, 0.0, tussocks.y) * ease(5.0, 40.0, distance);
        look.x += 0.6 * turf * tussocks.z;
    }
    vec3 litter = vec3(0.1, 0.078, 0.04);
    albedo = mix(albedo, litter, forest * near * 0.9 * ease(0.6, 0.3, patches.b + 0.5 * look.y));
    albedo *= mix(vec3(1.0), mix(vec3(0.74, 0.8, 0.86), vec3(1.0, 0.94, 0.82), ease(0.3, 0.7, wide.g + 0.8 * look.x)), shares[ROCK] + 0.7 * shares[SCREE]);
    albedo *= max(1.0 + 1.7 * look.x, 0.15) * (1.0 + (0.4 - 0.35 * paint.a) * (wide.b - 0.5) * (1.0 - wet));
    // Snow of a blue colour is a glacier's ice. Its crevasses follow the contours, and gape where it is steep.
    float ice = shares[SNOW] * ease(0.1, 0.2, albedo.b - albedo.r);
    if (ice > 0.0) {
        float gradient = length(shape.xy);
        float contour = place.y / 5.0 + 3.0 * wide.r + 0.5 * patches.r, blur = (abs(acrossX.y) + abs(acrossY.y)) / 5.0;
        float width = 0.15 * ease(0.05, 0.4, gradient) * ease(0.45, 0.62, 0.6 * wide.r + 0.4 * patches.r);
        float crevasse = mix(ease(width + blur + 0.02, width - blur - 0.02, abs(fract(contour) - 0.5)) * ease(0.0, 0.04, width), 2.0 * width, ease(0.15, 0.5, blur));
        albedo *= mix(vec3(1.0), mix(vec3(0.72, 0.8, 0.85) + 0.25 * wide.g, vec3(0.08, 0.24, 0.34), crevasse), ice);
    }
    float open = clamp(1.0 + 0.9 * look.y, 0.4, 1.1) * clamp(1.0 - 0.5 * shape.w, 0.6, 1.15);

    // Where trees thin out with the distance, the ground takes on the look of their crowns.
    float crowns = wooded * forest * ease(500.0, 1800.0, distance);
    if (crowns > 0.0) {
        vec4 canopy = grain(CANOPY, place.xz, acrossX.xz, acrossY.xz, 1.0 / 256.0);
        tilt = mix(tilt, 1.6 * vec3(canopy.x, 0.0, canopy.y), crowns);
        albedo *= 1.0 + crowns * (1.8 * canopy.z - 0.25);
    }
    vec3 bumped = normalize(normal - 2.0 * (tilt - normal * dot(tilt, normal)));

    // Under water, light and air are those of the place where the ray meets the surface.
    float through = isMap < 0.5 && waterLevel < 0.0 ? mix(1.0, clamp(waterLevel / min(position.y, -1e-3), 0.0, 1.0), wet) : 1.0;
    vec4 light = daylight(position.xz * through);
    float sunShare = light.x * treeShade(position, light.z);
    // Eyes adapt to the shade that they stand in.
    open *= mix(light.y * (0.4 + 0.6 * light.y), 0.45 + 0.6 * light.y, near) * mix(light.w, 1.2, 0.6 * near);
    // The shore is darker where it has just been wet.
    vec3 lit = albedo * (0.8 + 0.2 * ease(0.0, 0.4, -depth)) * illumination(bumped, sunShare * ease(-0.05, 0.1, dot(normal, sun)), open);
    if (wet > 0.0) {
        vec3 up = normalize(vec3(0.0, 1.0, 0.0) + bumped / (1.0 + 2.0 * max(depth, 0.0)));
        lit = mix(lit, underwater(albedo, depth, 1.0 + direction.y) * illumination(up, 0.25 + 0.75 * sunShare, light.y), wet);
    }
    result = vec4(finish(haze(lit, direction, distance * through)), 1.0);
}
