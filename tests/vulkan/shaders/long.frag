// SPDX-License-Identifier: MIT
#version 450
#extension GL_GOOGLE_include_directive : require
#include "work.glsl"

layout(location = 0) out vec4 color;

// This much code without a loop keeps any compiler busy for many milliseconds.
#define FOUR(step) step step step step

void main() {
   color = gl_FragCoord + float(variant);
   FOUR(FOUR(FOUR(FOUR(color = fract(color.yzwx * color + load.shade);))))
}
