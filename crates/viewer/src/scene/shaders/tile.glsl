// Reading a tile's textures, which turn into its parent's as its mesh does.

uniform float texels;
in vec3 position;
in vec2 uv;
in float waterLevel, morphed;

float tileLevel() {
    float crowd = min(length(dFdx(uv)), length(dFdy(uv))) * texels;
    return max(morphed, log2(crowd + 1e-6));
}
