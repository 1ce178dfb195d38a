// SPDX-License-Identifier: MIT
#version 450
#extension GL_GOOGLE_include_directive : require
#include "work.glsl"

layout(local_size_x = 16, local_size_y_id = 1) in;
layout(binding = 0) buffer Values { float values[]; };

void main() {
   values[gl_LocalInvocationID.x] = work(float(gl_LocalInvocationID.x), load.fragment_loops);
}
