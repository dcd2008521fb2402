// Land and water. The ground is drawn under the water too, and seen through it.

uniform sampler2D surface, color, waves;
// The cosine and sine of the waves' flow.
uniform vec2 turn;
in vec3 position;
in vec2 uv;
in float waterLevel;
out vec4 result;

vec2 wave(vec2 at, vec2 phase) {
    vec4 slopes = texture(waves, at) * 2.0 - 1.004;
    return slopes.xy * phase.x + slopes.zw * phase.y;
}

void main() {
    vec4 shape = texture(surface, uv);
    vec3 albedo = toLinear(texture(color, uv).rgb);
    float distance = length(position), depth = shape.z;
    vec3 direction = isMap > 0.5 ? vec3(0.0, -1.0, 0.0) : position / distance;
    float wet = clamp(0.5 + depth / (fwidth(depth) + 1e-5), 0.0, 1.0);
    // Where the ray meets the water's surface.
    float through = isMap > 0.5 ? 1.0 : clamp(waterLevel / min(position.y, -1e-3), 0.0, 1.0);
    vec2 top = position.xz * (waterLevel < 0.0 && wet > 0.0 ? through : 1.0), at = eye.xz + top;
    vec4 light = daylight(top);

    vec2 rise = shape.xy;
    vec2 ripple = wave(at / 128.0, turn);
#ifdef RICH
    vec2 swell = wave(at.yx / 2048.0, turn.yx).yx, chop = wave(at / 16.0, vec2(turn.x * turn.x - turn.y * turn.y, 2.0 * turn.x * turn.y));
    ripple += 0.6 * swell + 0.6 * chop;
    // Steep ground takes its grain from the side, in layers.
    float steep = smoothstep(0.5, 1.6, dot(rise, rise)), dry = 1.0 - wet;
    vec4 coarse = texture(noise, at / 512.0), fine = texture(noise, at / 16.0);
    vec4 layers = texture(noise, vec2((at.x + at.y) / 512.0, (position.y + eye.y) / 110.0));
    albedo *= 1.0 + dry * (0.5 * (coarse.b - 0.5) + (0.6 - 0.6 * albedo.r) * (fine.b + fine.a - 1.0) + steep * 0.9 * (layers.b - 0.5));
    rise += dry * ((0.35 - 0.35 * albedo.r) * (fine.gb - 0.5) + steep * (layers.ga - 0.5));
#endif
    vec3 normal = normalize(vec3(-rise.x, 1.0, -rise.y));
    float open = light.y * (0.4 + 0.6 * light.y) * light.w * clamp(1.0 - 0.5 * shape.w, 0.6, 1.15);
    // The shore is darker where it has just been wet.
    vec3 lit = albedo * (0.8 + 0.2 * smoothstep(0.0, 0.4, -depth)) * illumination(normal, light.x * light.z, open);

    if (wet > 0.0) {
        float calm = 0.35 + 0.65 * smoothstep(0.0, 3.0, depth);
        vec3 up = normalize(vec3(-0.2 * calm * ripple.x, 1.0, -0.2 * calm * ripple.y));
        float facing = max(-dot(direction, up), 0.0), glance = 1.0 - facing;
        vec3 loss = max(depth, 0.0) * (1.0 + 0.6 * glance) * vec3(0.22, 0.055, 0.04);
        vec3 clear = 1.0 / (1.0 + loss + 0.5 * loss * loss);
        vec3 glow = illumination(normalize(up + 0.15 * normal * clear.g), 0.25 + 0.75 * light.x, light.y);
        vec3 body = mix(vec3(0.003, 0.022, 0.06), 0.7 * albedo, clear) * glow;

        vec3 mirrored = reflect(direction, up);
        mirrored.y = abs(mirrored.y);
        float fresnel = 0.02 + 0.62 * glance * glance * glance * glance * glance;
        // Far away the waves are finer than a pixel, and their glints merge.
        float sharp = 1.0 + 2400.0 / (12.0 + 0.05 * distance * through), miss = 1.0 - dot(mirrored, sun);
        float glint = sharp / (1.0 + 12.0 * sharp * miss);
        vec3 water = mix(body, skyColor(mirrored + vec3(0.0, 0.06, 0.0)) * light.y * light.y, fresnel);
        water += sunlight * light.x * fresnel * 2.0 * glint * glint / sharp;

        // Surf, on the sea alone.
        float surf = smoothstep(0.22, 0.0, depth * (1.0 + 1.5 * ripple.x)) * step(abs(waterLevel + eye.y), 0.02 + 0.002 * distance);
        lit = mix(lit, mix(water, 0.75 * glow, 0.5 * surf), wet);
        distance *= mix(1.0, through, step(waterLevel, 0.0));
    }
    result = vec4(finish(haze(lit, direction, distance)), 1.0);
}
