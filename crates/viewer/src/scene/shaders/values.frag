// The views that show data. They work in sRGB, so that flat ground has exactly its colour.

uniform highp sampler2D ground;
uniform sampler2D surface, color;
uniform int style;
uniform vec2 range;
uniform float interval;
uniform vec4 palette[64];
// A texture is cut off outside this rectangle.
uniform vec4 area;
in vec3 position;
in vec2 uv, cell;
out vec4 result;

const int COLOR = 0, BANDS = 1, CONTOURS = 2, WIREFRAME = 3, DISCHARGE = 4, WARMTH = 5, RAIN = 6;

// From dark blue through green to light yellow, growing evenly lighter.
vec3 ramp(float t) {
    t = clamp(t, 0.0, 1.0) * 3.0;
    vec3 low = mix(vec3(0.14, 0.10, 0.33), vec3(0.14, 0.43, 0.57), min(t, 1.0));
    return mix(mix(low, vec3(0.33, 0.74, 0.45), clamp(t - 1.0, 0.0, 1.0)), vec3(0.99, 0.94, 0.55), max(t - 2.0, 0.0));
}

// From `low` through a pale middle to `high`, each of which darkens towards its end.
vec3 diverging(float t, vec3 low, vec3 high) {
    float side = 2.0 * clamp(t, 0.0, 1.0) - 1.0;
    vec3 own = side < 0.0 ? low : high;
    return mix(vec3(0.96, 0.94, 0.82), own, min(1.5 * abs(side), 1.0)) * (1.0 - 0.45 * side * side * abs(side));
}

// 1 on each whole number, about a pixel wide, and fading where they crowd.
float lines(float value) {
    float width = fwidth(value) + 1e-9;
    return clamp(1.0 - abs(value - round(value)) / width, 0.0, 1.0) * ease(0.6, 0.2, width) * step(1e-8, width);
}

void main() {
    vec4 here = bilinear(ground, uv), shape = texture(surface, uv), paint = texture(color, uv);
    float relief = 0.55 + 0.636 * max(dot(normalize(vec3(-shape.x, 1.0, -shape.y)), vec3(-0.5, 0.7071, -0.5)), -0.2);
    float share = (here.z - range.x) / max(range.y - range.x, 1e-20);
    float contour = 0.45 * lines(here.x / interval) + 0.55 * lines(here.x / interval / 5.0);
    float wire = max(max(lines(cell.x), lines(cell.y)), lines(cell.x + cell.y));
    vec3 shown = ramp(share) * (0.5 + 0.5 * relief);
    if (style == COLOR) {
        float square = mod(floor(gl_FragCoord.x / 12.0) + floor(gl_FragCoord.y / 12.0), 2.0);
        shown = mix(vec3(0.2, 0.22, 0.26) + 0.05 * square, paint.rgb, paint.a);
    } else if (style == BANDS) {
        shown = palette[int(texelFetch(ground, ivec2(uv * vec2(textureSize(ground, 0))), 0).z) & 63].rgb * relief;
    } else if (style == CONTOURS) {
        vec3 paper = shape.z > 0.0 ? vec3(0.66, 0.8, 0.9) : mix(vec3(0.8, 0.87, 0.72), vec3(0.97, 0.93, 0.86), share);
        shown = mix(paper * (0.55 + 0.45 * relief), vec3(0.42, 0.26, 0.12), contour);
    } else if (style == WIREFRAME) {
        shown = mix(0.4 * paint.rgb * relief, vec3(0.85, 0.92, 1.0), 0.6 * wire);
    } else if (style == DISCHARGE) {
        // Four powers of ten.
        shown = mix(vec3(0.2) * relief, ramp(1.0 + log2(max(share, 1e-9)) / 13.3), ease(1e-4, 1e-3, share));
    } else if (style == WARMTH || style == RAIN) {
        // Most land has a small share of the most rain.
        shown = style == WARMTH
            ? diverging(share, vec3(0.25, 0.45, 0.85), vec3(0.92, 0.36, 0.18))
            : diverging(sqrt(max(share, 0.0)), vec3(0.76, 0.5, 0.18), vec3(0.1, 0.55, 0.68));
        // Darker water shows the coasts.
        shown *= shape.z > 0.0 ? 0.7 : 0.5 + 0.5 * relief;
    }
    if (any(lessThan(position.xz, area.xy)) || any(greaterThan(position.xz, area.zw))) discard;
    result = vec4(shown, 1.0);
}
