uniform mat4 matrix;
uniform vec3 anchor;
in vec3 vertex, normal;
in vec4 albedo;
// The foot and the scale; then the turn's cosine and sine, where it fades, and a random number.
in vec4 place, look;
out vec3 shade, leaf;

void main() {
    vec3 foot = anchor + place.xyz;
    float distance = length(isMap > 0.5 ? place.xyz : foot);
    mat3 turn = mat3(look.x, 0.0, -look.y, 0.0, 1.0, 0.0, look.y, 0.0, look.x);
    vec3 position = foot + turn * vertex * place.w * smoothstep(look.z, 0.85 * look.z, distance);

    vec4 light = daylight(foot.xz);
    // The top of a tree stands clear of its neighbours.
    float top = smoothstep(0.0, 13.0, vertex.y);
    vec3 facing = normalize(turn * normal + 0.35 * sun);
    vec3 tint = (0.72 + 0.56 * look.w) * mix(vec3(1.0), vec3(1.25, 1.05, 0.8), fract(look.w * 7.0) * step(albedo.r * 1.2, albedo.g));
    vec3 lit = albedo.rgb * tint * illumination(facing, light.x * mix(0.45 + 0.55 * light.z, 1.0, top), light.y * mix(0.7, 1.1, top));
    shade = finish(haze(lit, normalize(position), distance));
    leaf = vertex * 4.0 + look.w * 40.0;
    gl_Position = matrix * vec4(position, 1.0);
}
