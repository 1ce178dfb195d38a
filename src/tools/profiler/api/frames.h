/* SPDX-License-Identifier: MIT */

/* The advice and functions that GL and Vulkan share, as the APIs that draw
 * frames.
 */

#pragma once

#include "profiler/model/api.h"

extern const char *const frames_cause_advice[CAUSE_COUNT];

/* The advice to the user for each part of the GPU that can limit a draw, as
 * initialisers for the array api::bottleneck_advice. Each API supplies the
 * texts for BOTTLENECK_PIXEL and BOTTLENECK_UNKNOWN itself, because they
 * recommend the option --explain only if the API supports it.
 */
#define ADVICE_ON_STAGES                                                       \
   [BOTTLENECK_VERTEX] =                                                       \
      "The GPU's time goes to geometry. Try fewer vertices "                   \
      "or a shorter vertex shader.",                                           \
   [BOTTLENECK_FRAGMENT] =                                                     \
      "The GPU's time goes to pixels. Try less overdraw, "                     \
      "a lower resolution or a shorter fragment shader.",                      \
   [BOTTLENECK_SAMPLER] = "Shaders wait for texture look-ups. Try fewer of "   \
                          "them, mipmaps and cheaper filtering.",              \
   [BOTTLENECK_MEMORY] = "The GPU moves nearly as many bytes as the memory "   \
                         "can carry. Try smaller "                             \
                         "formats, compressed textures and less overdraw.",    \
   [BOTTLENECK_COMPUTE] = "The GPU's time goes to compute shaders."

void frames_add_findings(const struct profile *profile, struct rules *rules);
bool frames_key_of(const struct profile *profile, const struct row *row,
                   enum total_kind kind, struct total_key *key);
