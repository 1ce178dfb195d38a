// SPDX-License-Identifier: MIT

// The push constants of every shader here: struct load in harness.h.
layout(push_constant) uniform Load {
   uint vertex_loops;
   uint fragment_loops;
   float size;
   float shade;
} load;

// Pipelines with different values here have different code.
layout(constant_id = 0) const uint variant = 0;

float work(float value, uint loops) {
   for (uint i = 0; i < loops; i++)
      value = fract(sin(value * 1.37 + float(variant)) * 3.1);
   return value;
}
