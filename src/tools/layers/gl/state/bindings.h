/* SPDX-License-Identifier: MIT */

/*
 * Decides whether the layer can change one of the program's bindings and
 * restore it afterwards.
 *
 * GL can bind an object only by its name. If another context deletes an object
 * that is bound here, the object stays bound and usable, but its name is freed
 * and may be given to a new object. Unbinding it would then destroy it for
 * good. So the layer tracks the program's bind and delete calls. A binding can
 * be restored if its name has not been deleted since the program bound it.
 */

#pragma once

#include "context.h"

/* Records that the program is about to bind "name" at "point" (enum
 * bind_point), so that the layer can tell later whether the name was deleted
 * after that. A "point" of BIND_POINT_COUNT or more is ignored.
 */
static inline void
bindings_note(struct context *context, unsigned point, GLuint name)
{
   /* A call that is compiled into a display list may never run. In that case
    * store a count of 0, which treats the binding as older than all deletions.
    * The layer then leaves the binding alone if its name has ever been deleted.
    */
   if (point < BIND_POINT_COUNT)
      context->bound[point] = (struct bind_call){
         name,
         context_is_idle(context) ? context->share_group->deletion_count : 0};
}

/* This lock keeps other threads from deleting the objects that the context
 * shares. Hold it during the program's delete calls, and to call
 * bindings_note_deletion() or bindings_can_restore().
 */
void bindings_lock(const struct context *context);
void bindings_unlock(const struct context *context);

/* Records that the program has deleted these names. Another context may still
 * have the objects bound, and the layer must not unbind them there, as it could
 * not bind them again. "type" is any binding point that takes this type of
 * object.
 */
void bindings_note_deletion(const struct context *context, enum bind_point type,
                            GLsizei count, const GLuint *names);

/* Whether "name", which GL reports as bound at this point, can be bound again
 * after the layer has unbound it.
 */
bool bindings_can_restore(const struct context *context, unsigned point,
                          GLuint name);
