// SPDX-License-Identifier: MIT
#version 450
#extension GL_GOOGLE_include_directive : require
#include "work.glsl"

layout(location = 0) out vec4 color;

void main() {
   color = vec4(load.shade, fract(work(gl_FragCoord.x + gl_FragCoord.y, load.fragment_loops)), 0, 1);
}
