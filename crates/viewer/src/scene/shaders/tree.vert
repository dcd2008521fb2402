// A tree as a plain model, lit at its vertices.

in vec3 vertex, normal, albedo;
out vec3 shade, leaf;

void main() {
    vec3 foot = anchor + place.xyz;
    float distance = length(isMap > 0.5 ? place.xyz : foot);
    mat3 turned = mat3(look.x, 0.0, -look.y, 0.0, 1.0, 0.0, look.y, 0.0, look.x);
    vec3 position = foot + turned * vertex * place.w * ease(abs(look.z), 0.85 * abs(look.z), distance);

    vec4 light = daylight(foot.xz);
    // The top of a tree stands clear of its neighbours.
    float top = ease(0.0, 13.0, vertex.y);
    vec3 facing = normalize(turned * normal + 0.35 * sun);
    vec3 lit = albedo * (albedo.g > 1.2 * albedo.r ? tint() : tint().ggg) * illumination(facing, light.x * mix(0.45 + 0.55 * light.z, 1.0, top), light.y * mix(0.7, 1.1, top));
    shade = finish(haze(lit, normalize(position), distance));
    leaf = vertex * 4.0 + look.w * 40.0;
    gl_Position = matrix * vec4(position, 1.0);
}
