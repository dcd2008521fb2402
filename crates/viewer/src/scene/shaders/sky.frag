// The sky, with one layer of clouds that is always overhead.

// From the screen to a direction.
uniform mat3 rays;
// If it is opaque, it stands in for the sky.
uniform vec4 backdrop;
in vec2 screen;
out vec4 result;

float clouds(vec2 at) {
#ifdef RICH
    return texture(noise, at).r + 0.13 * (texture(noise, at * 5.0).g - 0.5);
#else
    return texture(noise, at).r;
#endif
}

void main() {
    vec3 direction = normalize(rays * vec3(screen, 1.0));
    vec3 color = skyColor(vec3(direction.x, max(direction.y, 0.0), direction.z));
    float up = max(direction.y, 0.0);
    color += 30.0 * sunlight * smoothstep(0.99988, 0.99994, dot(direction, sun)) * step(0.0, direction.y);

    // The layer curves down to the horizon, as the Earth does.
    vec2 at = cloud.xy + 0.085 * direction.xz / (up + 0.07);
    float value = clouds(at), density = cloudDensity(value);
    // Where it thins towards the sun or the eye, one sees a lit side and not a base.
    float side = clamp(0.55 + 5.5 * (value - clouds(at + 0.006 * sun.xz - 0.008 * direction.xz)), 0.0, 1.0);
    vec3 lit = mix(horizon, zenith, 0.3) * 0.95 + sunlight * (0.04 + 0.33 * side * (1.2 - 0.5 * density));
    color = mix(color, lit, density * smoothstep(0.0, 0.12, up) * 0.95);

    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    result = vec4(mix(finish(color) + dither / 255.0, backdrop.rgb, backdrop.a), 1.0);
}
