/* SPDX-License-Identifier: MIT */

/*
 * Whether a binding that the layer changes can be put back.
 *
 * GL binds only by name. An object that another context deletes stays bound and
 * usable here, but its name is free, and may be another object's by now. Once
 * unbound, it is gone. So we follow the program's calls: a binding can be put
 * back if its name has not been deleted since the program bound it.
 */

#pragma once

#include "context.h"

/* Before the program's call. A point past the last is ignored. */
static inline void
bindings_note(struct context *context, unsigned point, GLuint name)
{
   /* A call that goes into a display list may not be executed. */
   if (point < BIND_POINT_COUNT)
      context->bound[point] = (struct bind_call){
         name,
         context_is_idle(context) ? context->share_group->deletion_count : 0};
}

/* Other threads delete nothing between these. The program's deletions and the
 * two functions below need the lock.
 */
void bindings_lock(const struct context *context);
void bindings_unlock(const struct context *context);

/* After the program's call. Any point of the objects' type will do. */
void bindings_note_deletion(const struct context *context, enum bind_point type,
                            GLsizei count, const GLuint *names);

/* `name` is what GL says is bound there. */
bool bindings_can_restore(const struct context *context, unsigned point,
                          GLuint name);
