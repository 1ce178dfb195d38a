/* SPDX-License-Identifier: MIT */

/*
 * A cache of the GL state that the layer needs for every draw. Asking the
 * driver for all of it takes longer than a small draw does, and with a threaded
 * driver each query may wait for the other thread.
 *
 * The values always come from the driver, so we need not know which of the
 * program's calls GL has rejected. A hook only invalidates the values that its
 * call may change. In case some change has bypassed our hooks, all values are
 * invalidated when a clear, an upload, a wait or the like, or more than a few
 * microseconds, comes between two draws.
 */

#pragma once

#include "gl_api.h"

enum known_part {
   KNOWN_PROGRAM = 1 << 0,
   KNOWN_FRAMEBUFFER = 1 << 1,
   KNOWN_VIEWPORT = 1 << 2,
   KNOWN_BLENDING = 1 << 3,
   KNOWN_FRAGMENT_TESTS = 1 << 4,
   KNOWN_RESTART = 1 << 5,

   /* The parts of the cached GL state that glEnable() and glDisable() can
    * change.
    */
   KNOWN_SWITCHES = KNOWN_BLENDING | KNOWN_FRAGMENT_TESTS | KNOWN_RESTART,
   KNOWN_ALL = ~0,
};

struct known_state {
   /* A mask of enum known_part, which says which of the other members are
    * valid.
    */
   unsigned parts;
   GLuint program;
   GLuint framebuffer;
   GLint viewport[4];
   bool blends;
   bool writes_every_fragment;
   bool may_restart;
};

static inline void
known_state_forget(struct known_state *known, unsigned parts)
{
   known->parts &= ~parts;
}

/* Returns whether this part of the cached GL state is invalid, in which case
 * the caller must read it from GL. This function already marks the part as
 * valid, on the assumption that the caller does so.
 */
static inline bool
known_state_lacks(struct known_state *known, enum known_part part)
{
   const bool lacks = !(known->parts & part);
   known->parts |= part;
   return lacks;
}

/* Returns GL_CURRENT_PROGRAM, from the cache if possible. If it is 0, a program
 * pipeline may supply the shaders. The layer does not track changes to
 * pipelines, so 0 is never cached.
 */
static inline GLuint
known_program(struct known_state *known, const struct gl_api *gl)
{
   if (known_state_lacks(known, KNOWN_PROGRAM))
      known->program = gl_integer(gl, GL_CURRENT_PROGRAM);
   if (!known->program)
      known_state_forget(known, KNOWN_PROGRAM);
   return known->program;
}

static inline GLuint
known_framebuffer(struct known_state *known, const struct gl_api *gl)
{
   if (known_state_lacks(known, KNOWN_FRAMEBUFFER))
      known->framebuffer =
         gl->has_framebuffers ? gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING) : 0;
   return known->framebuffer;
}

static inline const GLint *
known_viewport(struct known_state *known, const struct gl_api *gl)
{
   if (known_state_lacks(known, KNOWN_VIEWPORT))
      gl->GetIntegerv(GL_VIEWPORT, known->viewport);
   return known->viewport;
}

static inline bool
known_blends(struct known_state *known, const struct gl_api *gl)
{
   if (known_state_lacks(known, KNOWN_BLENDING))
      known->blends = gl->IsEnabled(GL_BLEND);
   return known->blends;
}

/* Returns whether the GL state lets every shaded fragment reach the colour
 * buffer, as far as the colour mask, stencil test and alpha test go. An
 * occlusion query can count fragment shader invocations only if it does. The
 * mask matters because the driver may skip the fragment shader if no colour is
 * written.
 */
static inline bool
known_writes_every_fragment(struct known_state *known, const struct gl_api *gl)
{
   if (known_state_lacks(known, KNOWN_FRAGMENT_TESTS)) {
      GLint mask[4] = {0};
      gl->GetIntegerv(GL_COLOR_WRITEMASK, mask);
      known->writes_every_fragment =
         mask[0] && !gl->IsEnabled(GL_STENCIL_TEST) &&
         !(gl->has_lists && gl->IsEnabled(GL_ALPHA_TEST));
   }
   return known->writes_every_fragment;
}

static inline bool
known_may_restart(struct known_state *known, const struct gl_api *gl)
{
   if (known_state_lacks(known, KNOWN_RESTART))
      known->may_restart =
         (gl->has_restart && gl->IsEnabled(GL_PRIMITIVE_RESTART)) ||
         (gl->has_fixed_restart &&
          gl->IsEnabled(GL_PRIMITIVE_RESTART_FIXED_INDEX));
   return known->may_restart;
}
