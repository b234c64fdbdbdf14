"""The one shader that draws every image and shape, each as an instance of a quad.

An instance is a position, an angle and the number of a style. A style is `TEXELS` texels of a
float texture, laid out as `STYLE`. Shapes are signed distance fields, as on the CPU.
"""

import numpy as np

from plugins.render.arrays import ROUNDING

IMAGE, BOX, LINE, POLYGON = range(4)
HUD, SMOOTH, SNAPPED, DOT = 1, 2, 4, 8
"""Flags of a style. SNAPPED rounds a scaled box's edges to pixels, and DOT a disc's middle."""

STYLE = np.dtype(
    [
        ("size", "f4", 2),
        ("anchor", "f4", 2),
        # An image: left, top, width and height in its texture; a flip makes the last two negative.
        # A box or line: corner radius, outline. A polygon: 0, outline, first point, point count.
        ("detail", "f4", 4),
        ("color", "f4", 4),  # premultiplied; with an alpha of 0 it is added to the frame
        ("kind", "f4"),
        ("flags", "f4"),
        ("white", "f4"),  # added to an image's colours, in proportion to its alpha
        ("unused", "f4"),
    ]
)
TEXELS = 4
DATA_WIDTH = 1024
"""The width of the data textures: the most that every OpenGL 3.3 allows."""

_COMMON = f"""#version 330 core
const int IMAGE = {IMAGE}, BOX = {BOX}, LINE = {LINE}, POLYGON = {POLYGON};
const int HUD = {HUD}, SMOOTH = {SMOOTH}, SNAPPED = {SNAPPED}, DOT = {DOT};
const int TEXELS = {TEXELS};
const float ROUNDING = {ROUNDING};

vec4 fetch(sampler2D data, int index) {{
    return texelFetch(data, ivec2(index % {DATA_WIDTH}, index / {DATA_WIDTH}), 0);
}}
"""

VERTEX = (
    _COMMON
    + """
uniform sampler2D styles;
uniform vec2 resolution;
uniform float zoom, density;  // real pixels to a pixel of the world, and of the HUD
uniform float view_turn;
in vec4 instance;  // x and y in real pixels, the angle on the screen in turns, the style

flat out vec4 frame;  // the middle, and the direction of the quad's x axis
flat out vec4 color;
flat out vec4 manner;  // half the size; `white`; the kind, less 1 for an image with hard edges
flat out vec4 detail;  // an image: texels to a pixel, and the middle texel; a shape: as its style
flat out vec4 limits;  // an image: the least and greatest texel; a shape: x is the scale

bool square(float turn) { return abs(turn * 4.0 - round(turn * 4.0)) < 1e-5; }

void main() {
    int style = int(instance.w) * TEXELS;
    vec4 box = fetch(styles, style);
    detail = fetch(styles, style + 1);
    color = fetch(styles, style + 2);
    vec4 rest = fetch(styles, style + 3);
    int kind = int(rest.x), flags = int(rest.y);
    bool hud = (flags & HUD) != 0, upright = square(instance.z);

    float scale = hud ? density : zoom, angle = instance.z * 6.28318530718;
    vec2 along = vec2(cos(angle), sin(angle));
    along = upright ? round(along) : along;
    mat2 turn = mat2(along, -along.y, along.x);
    vec2 size = box.xy * scale;
    vec2 middle = instance.xy + turn * ((0.5 - box.zw) * size);
    float soft = 1.0;

    if (kind == LINE) {  // a stroke of odd width runs through the middle of pixels, to be sharp
        middle += mod(max(round(size.y), 1.0), 2.0) * 0.5;
        detail.y = size.y < 1.0 ? box.y : 0.0;  // as an outline, a thin one comes out faint
    }
    if ((flags & DOT) != 0) {
        middle = floor(middle + 0.5);
        size = ceil(size * 2.0 - 1e-4) / 2.0;
        detail.x = size.x;
    }
    bool snapped = (flags & SNAPPED) != 0 && scale != 1.0 && min(size.x, size.y) >= 2.0;
    if (upright && (kind == IMAGE || snapped)) {
        // Both edges go on whole pixels. Rounding errors make neighbours overlap, never part.
        vec2 reach = abs(turn * size) * 0.5 + 5e-4;
        vec2 low = floor(middle - reach + ROUNDING);
        vec2 high = max(floor(middle + reach + ROUNDING), low + 1.0);
        middle = (low + high) * 0.5;
        size = abs((high - low) * turn);
        soft = 0.0;
    } else if (kind == IMAGE) {
        // Soft edges would show as seams between tiles under a turned camera.
        bool tile = !hud && square(instance.z + view_turn);
        soft = (flags & SMOOTH) != 0 && !tile ? 1.0 : 0.0;
        size += tile ? 0.1 : 0.0;
    }
    frame = vec4(middle, along);
    manner = vec4(size * 0.5, rest.z, kind);
    limits = vec4(scale);
    if (kind == IMAGE) {
        // Half a texel inside the frame, so that its neighbours in the texture never bleed in.
        vec2 other = detail.xy + detail.zw;
        limits = vec4(min(detail.xy, other) + 0.5, max(detail.xy, other) - 0.5);
        detail = vec4(detail.zw / size, detail.xy + detail.zw * 0.5);
        manner.xy += soft > 0.0 ? 0.5 : 9.0;
        manner.w -= (flags & SMOOTH) != 0 ? 0.0 : 1.0;
    }

    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
    vec2 place = middle + turn * (corner * (size + soft));
    gl_Position = vec4(place / resolution * 2.0 - 1.0, 0.0, 1.0);
}
"""
)

_FRAGMENT = """
uniform sampler2D images, points;
uniform vec2 texel_size;
flat in vec4 frame, color, manner, detail, limits;
out vec4 result;

vec4 image_at(vec2 local) {
    vec2 texel = clamp(local * detail.xy + detail.zw, limits.xy, limits.zw);
    return textureLod(images, (manner.w < 0.0 ? floor(texel) + 0.5 : texel) * texel_size, 0.0);
}

vec4 image(vec2 local) {
#ifdef PLAIN
    vec4 found = image_at(local);
#else
    // A shrunk image is averaged over the pixel. Mipmaps would mix the images of the atlas.
    vec2 taps = clamp(ceil(abs(detail.xy) - SLACK), 1.0, 12.0);
    taps = manner.w < 0.0 ? vec2(1.0) : taps;
    vec4 found = vec4(0.0);
    for (float y = 0.5; y < taps.y; y += 1.0)
        for (float x = 0.5; x < taps.x; x += 1.0)
            found += image_at(local + vec2(x, y) / taps - 0.5);
    found /= taps.x * taps.y;
#endif
    vec2 inside = clamp(manner.xy - abs(local), 0.0, 1.0);
    return (found * color + vec4(vec3(found.a * manner.z), 0.0)) * (inside.x * inside.y);
}

float box_distance(vec2 local) {
    vec2 reach = manner.xy;
    float corner = clamp(detail.x * limits.x, 0.0, min(reach.x, reach.y));
    vec2 past = abs(local) - (reach - corner);
    return length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - corner;
}

float polygon_distance(vec2 local) {  // where it crosses itself, every other region is inside
    int first = int(detail.z), count = int(detail.w);
    vec2 start = fetch(points, first + count - 1).xy * limits.x;
    float least = 1e30, side = 1.0;
    for (int i = 0; i < count; i++) {
        vec2 end = fetch(points, first + i).xy * limits.x, run = end - start, to = local - start;
        vec2 gap = to - run * clamp(dot(to, run) / max(dot(run, run), 1e-12), 0.0, 1.0);
        least = min(least, dot(gap, gap));
        if ((local.y < start.y) != (local.y < end.y) && to.x < to.y * run.x / run.y) side = -side;
        start = end;
    }
    return sqrt(least) * side;
}

vec4 shape(vec2 local) {
    float away = int(manner.w) == POLYGON ? polygon_distance(local) : box_distance(local);
    float cover = clamp(0.5 - away, 0.0, 1.0);
    if (detail.y > 0.0) cover -= clamp(0.5 - detail.y * limits.x - away, 0.0, 1.0);
    return color * cover;
}

void main() {
    vec2 local = (gl_FragCoord.xy - frame.xy) * mat2(frame.zw, -frame.w, frame.z);
#ifdef PLAIN
    result = image(local);
#else
    if (int(manner.w) <= IMAGE) result = image(local);
    else result = shape(local);
#endif
}
"""

SHRINK_SLACK = 0.3
"""An image with up to this much over one texel to a pixel is still sampled only once."""

FRAGMENT = f"{_COMMON}const float SLACK = {SHRINK_SLACK};\n{_FRAGMENT}"
PLAIN_FRAGMENT = f"{_COMMON}#define PLAIN\n{_FRAGMENT}"
"""For a run of images that are not shrunk. A weak GPU draws it faster."""
