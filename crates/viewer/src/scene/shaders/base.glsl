precision highp sampler2D;

// The built-in of this shape is undefined where `from` is not less than `to`. This one is not.
float ease(float from, float to, float value) {
    float share = clamp((value - from) / (to - from), 0.0, 1.0);
    return share * share * (3.0 - 2.0 * share);
}

vec3 toLinear(vec3 srgb) {
    // Within half a code of the sRGB curve, and far cheaper than its power.
    return srgb * (srgb * (srgb * 0.305306 + 0.682171) + 0.012523);
}

// Where a place on a tile, from 0 to 1 east and south, lies in a texture with some cells and a border.
vec2 texelOf(vec2 within, float cells) {
    vec2 uv = (within * cells + 1.5) / (cells + 3.0);
    return vec2(uv.x, 1.0 - uv.y);
}
