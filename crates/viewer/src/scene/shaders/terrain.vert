uniform mat4 matrix;
uniform highp sampler2D ground;
// The tile's north-west corner at sea level, and its width.
uniform vec4 corner;
// The distances between which it turns into its parent.
uniform vec2 morph;
uniform float cells, texels, skirt;
in vec3 place;
out vec3 position;
out vec2 uv, cell;
out float waterLevel;

vec2 locate(vec2 at) {
    cell = at;
    uv = (at / cells * texels + 1.5) / (texels + 3.0);
    uv.y = 1.0 - uv.y;
    vec2 here = textureLod(ground, uv, 0.0).xy;
    position = corner.xyz + vec3(at.x / cells * corner.w, here.x, at.y / cells * corner.w);
    return here;
}

void main() {
    locate(place.xy);
    vec2 here = locate(place.xy - mod(place.xy, 2.0) * smoothstep(morph.x, morph.y, length(position)));
    waterLevel = position.y + here.y;
    gl_Position = matrix * vec4(position - vec3(0.0, place.z * skirt, 0.0), 1.0);
}
