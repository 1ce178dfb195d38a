/* SPDX-License-Identifier: MIT */

/* What a shader's text tells of its cost. */

#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Whether the sampler, rather than arithmetic, may well bound a program's
 * fragment shader: it looks up many texels, or does so in a loop. Takes the
 * list of {stage, text}; true for NULL, since nothing is known then.
 */
bool shaders_sample_much(const json_t *shaders);
