// A picture at half its size, through a Catmull-Rom filter.

uniform sampler2D picture;
out vec4 result;

const float WEIGHTS[8] = float[](-3.0, -9.0, 29.0, 111.0, 111.0, 29.0, -9.0, -3.0);

void main() {
    ivec2 first = 2 * ivec2(gl_FragCoord.xy) - 3, last = textureSize(picture, 0) - 1;
    vec4 sum = vec4(0.0);
    for (int row = 0; row < 8; row++) {
        for (int column = 0; column < 8; column++) {
            ivec2 texel = clamp(first + ivec2(column, row), ivec2(0), last);
            sum += WEIGHTS[row] * WEIGHTS[column] * texelFetch(picture, texel, 0);
        }
    }
    result = sum / (256.0 * 256.0);
}
