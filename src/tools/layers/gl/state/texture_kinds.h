/* SPDX-License-Identifier: MIT */

/* GL's texture targets, and how to ask about the texture that each has bound.
 */

#pragma once

#include "gl_api.h"

#define TEXTURE_KIND_COUNT 12

/* The first this many elements of texture_kinds[] are the targets that
 * fixed-function texturing can use.
 */
#define FIXED_FUNCTION_KINDS 5

#define SAMPLER_TYPES_PER_KIND 4

struct texture_kind {
   GLenum target;
   GLenum binding;

   /* The target's GLSL sampler types. The first is the ordinary float sampler,
    * or 0 if the target has none.
    */
   GLenum samplers[SAMPLER_TYPES_PER_KIND];
};

extern const struct texture_kind texture_kinds[TEXTURE_KIND_COUNT];

/* A property of one level of the bound texture, or 0 if GL cannot give it. */
GLint texture_level_value(const struct gl_api *gl, GLenum target, GLint level,
                          GLenum name);
