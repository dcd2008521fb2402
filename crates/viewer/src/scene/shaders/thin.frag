// Every second sample of a tile, with its border.

uniform highp sampler2D ground;
out vec4 result;

void main() {
    ivec2 texel = 2 * ivec2(gl_FragCoord.xy) - 1, size = textureSize(ground, 0);
    result = texelFetch(ground, clamp(texel, ivec2(0), size - 1), 0);
    // The border is half as far out as the others are apart.
    if (any(lessThan(texel, ivec2(0))) || any(greaterThanEqual(texel, size))) result.y = 0.0;
}
