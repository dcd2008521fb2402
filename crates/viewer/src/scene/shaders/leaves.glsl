// What a tree's model and its picture share.

// A pixel with less cover than this is left out. The rest goes to its samples, if it has several.
uniform float leastCover;

float dither() {
    return fract(dot(floor(gl_FragCoord.xy), vec2(0.7549, 0.5698)));
}

// A sharp edge, for cover that has been blurred by some levels of a mipmap.
float sharpened(float cover, vec2 texel) {
    cover *= 1.0 + 0.09 * max(log2(max(length(dFdx(texel)), length(dFdy(texel)))), 0.0);
    return clamp(0.5 + (cover - 0.5) / (fwidth(cover) + 1e-4), 0.0, 1.0);
}

// Leaves pass light on, and so are lit from behind too.
vec3 leafLight(vec3 albedo, vec3 normal, vec3 direction, float sunShare, float skyShare) {
    float isLeaf = step(1.2 * albedo.r, albedo.g), behind = max(dot(direction, sun), 0.0);
    vec3 passed = isLeaf * sunShare * sunlight * vec3(0.2, 0.2, 0.06) * (0.4 + behind * behind);
    return albedo * (illumination(normalize(normal + 0.35 * isLeaf * sun), sunShare, 1.25 * skyShare) + passed);
}

// The share of the sun that a crown leaves for its own side, where no shadow map says.
float crownShade(vec3 normal) {
    return 0.12 + 0.7 * ease(-0.1, 0.8, dot(normal, sun));
}
