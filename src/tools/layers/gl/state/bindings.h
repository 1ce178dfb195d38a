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

/* Records that the program is about to bind the object "name" at "point" (enum
 * bind_point), along with the number of objects deleted so far. The layer can
 * then tell later whether the name was deleted after this call, in which case
 * it could not restore the binding after changing it. A "point" of
 * BIND_POINT_COUNT or more is ignored.
 */
static inline void
bindings_note(struct context *context, unsigned point, GLuint name)
{
   /* context_is_idle() is false while a display list is being compiled, and
    * the program's bind may then never run. So store a deletion count of 0, as
    * if the binding had been made before any object was deleted. If this name
    * has ever been deleted, the layer will then not risk unbinding the object
    * for its own work.
    */
   if (point < BIND_POINT_COUNT)
      context->bound[point] = (struct bind_call){
         name,
         context_is_idle(context) ? context->share_group->deletion_count : 0};
}

/* These take and release a lock that keeps other threads from deleting the GL
 * objects that the context shares with other contexts. Hold it during the
 * program's glDelete*() calls, and while calling bindings_note_deletion() or
 * bindings_can_restore().
 */
void bindings_lock(const struct context *context);
void bindings_unlock(const struct context *context);

/* Records that the program has deleted these object names. Another context may
 * still have the objects bound, and the layer must not unbind them there, as it
 * could not bind them again. "type" gives the objects' type by naming any
 * binding point for that type, such as BIND_TEXTURE0 for textures.
 */
void bindings_note_deletion(const struct context *context, enum bind_point type,
                            GLsizei count, const GLuint *names);

/* Returns whether the layer could unbind the object "name", which GL reports as
 * bound at "point" (enum bind_point), and bind it again afterwards. It could
 * not if the name may have been deleted since the program bound the object.
 */
bool bindings_can_restore(const struct context *context, unsigned point,
                          GLuint name);
