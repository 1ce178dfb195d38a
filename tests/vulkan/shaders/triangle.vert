// SPDX-License-Identifier: MIT
#version 450
#extension GL_GOOGLE_include_directive : require
#include "work.glsl"

// With a size of 1, each triangle covers the whole target.
void main() {
   const vec2 corner = vec2(gl_VertexIndex % 3 == 1, gl_VertexIndex % 3 == 2);
   gl_Position = vec4(4.0 * load.size * corner - 1.0,
                      0.5 * fract(work(float(gl_VertexIndex), load.vertex_loops)), 1.0);
}
