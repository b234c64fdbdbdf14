#version 330 core
// Rings that spread from a point, for screen_shader.py.

uniform sampler2D frame;
uniform vec2 resolution;
uniform float time;
uniform vec2 center;
in vec2 uv;
out vec4 color;

void main() {
    vec2 away = (uv - center) * resolution / resolution.y;
    float wave = sin(length(away) * 60.0 - time * 6.0) * exp(-3.0 * length(away));
    color = texture(frame, uv + away / (length(away) + 0.01) * wave * 0.015);
    color.rgb += wave * 0.08;
}
