/* SPDX-License-Identifier: MIT */

/* What a shader's text tells of its cost. */

#pragma once

#include <jansson.h>
#include <stdbool.h>

/* How much a fragment shader asks of the sampler, in rising order. */
enum sampling {
   SAMPLES_LITTLE, /* nothing, or a few texels beside a loop of arithmetic */
   SAMPLES_SOME,   /* a few texels, with no loop that would outweigh them */
   SAMPLES_MUCH,   /* many texels, or some in a loop */
};

struct shader_traits {
   enum sampling sampling;
   bool makes_vertices; /* by tessellation, or in a geometry shader */
};

/* Takes a program's list of {stage, text}. NULL, of which nothing is known, may
 * sample much.
 */
struct shader_traits shader_traits_of(const json_t *shaders);
