in vec3 shade, leaf;
out vec4 result;

void main() {
    // Flecks of light and dark, which fade before they are smaller than a pixel.
    vec3 fleck = fract(floor(leaf + 0.4 * leaf.yzx) * vec3(0.1031, 0.1137, 0.0973));
    fleck += dot(fleck, fleck.yzx + 19.19);
    float near = clamp(1.2 - 1.5 * (fwidth(leaf.x) + fwidth(leaf.y)), 0.0, 1.0);
    result = vec4(shade * (1.0 + 0.42 * near * (fract((fleck.x + fleck.y) * fleck.z) - 0.5)), 1.0);
}
