// What lighting needs of a tile, from its heights and depths.

uniform highp sampler2D ground;
uniform float spacing;
out vec4 result;

vec2 at(int east, int south) {
    ivec2 texel = ivec2(gl_FragCoord.xy) + ivec2(east, -south);
    return texelFetch(ground, clamp(texel, ivec2(0), textureSize(ground, 0) - 1), 0).xy;
}

void main() {
    vec2 here = at(0, 0), east = at(1, 0), west = at(-1, 0), south = at(0, 1), north = at(0, -1);
    vec2 rise = vec2(east.x - west.x, south.x - north.x) / (2.0 * spacing);
    // Dry ground counts as being above the water beside it, which puts the shore between texels.
    float level = 0.0;
    for (int side = 0; side < 4; side++) {
        vec2 other = side == 0 ? east : side == 1 ? west : side == 2 ? south : north;
        if (other.y > 0.0) level = max(level, other.x + other.y);
    }
    float depth = here.y > 0.0 ? here.y : -clamp(here.x - level, 0.004 * spacing, level > 0.0 ? 0.06 * spacing : 1e3);
    float hollow = (east.x + west.x + south.x + north.x - 4.0 * here.x) / spacing;
    result = clamp(vec4(rise, depth, hollow), -6e4, 6e4);
}
