/* SPDX-License-Identifier: MIT */

#include "bindings.h"

void
bindings_lock(const struct context *context)
{
   pthread_mutex_lock(&context->share_group->deletion_lock);
}

void
bindings_unlock(const struct context *context)
{
   pthread_mutex_unlock(&context->share_group->deletion_lock);
}

enum object_type {
   /* Deleted framebuffers are tracked too, although core GL does not share them
    * between contexts. Mesa does share them, as GL_EXT_framebuffer_object
    * specified.
    */
   FRAMEBUFFER,

   RENDERBUFFER,
   BUFFER,
   TEXTURE,
   TYPE_COUNT,
};

static enum object_type
type_at(unsigned point)
{
   if (point >= BIND_TEXTURE0)
      return TEXTURE;
   if (point == BIND_QUERY_BUFFER || point == BIND_UNPACK_BUFFER)
      return BUFFER;
   return point == BIND_RENDERBUFFER ? RENDERBUFFER : FRAMEBUFFER;
}

/* Returns the array element that records when this object name was last
 * deleted, as a value of the running count share_group::deletion_count. "point"
 * (enum bind_point) gives the object's type. The array has a fixed size, so
 * several names share each element, and a name may wrongly appear to be
 * deleted. That is safe: at worst, the layer avoids unbinding an object that it
 * could have bound again.
 */
static uint64_t *
deleted_at(const struct context *context, unsigned point, GLuint name)
{
   return &context->share_group
              ->deleted_at[(name * TYPE_COUNT + type_at(point)) %
                           DELETION_SLOTS];
}

void
bindings_note_deletion(const struct context *context, enum bind_point type,
                       GLsizei count, const GLuint *names)
{
   /* Record the deletions only if other contexts share these objects. GL
    * unbinds a deleted object from the context that deletes it, so only another
    * context can be left with a binding whose name no longer exists.
    */
   struct share_group *group = context->share_group;
   for (GLsizei i = 0; names && group->references > 1 && i < count; i++)
      *deleted_at(context, type, names[i]) = ++group->deletion_count;
}

bool
bindings_can_restore(const struct context *context, unsigned point, GLuint name)
{
   const struct gl_api *gl = &context->gl;
   GLboolean (*const exists[TYPE_COUNT])(GLuint) = {
      [FRAMEBUFFER] = gl->IsFramebuffer,
      [RENDERBUFFER] = gl->IsRenderbuffer,
      [BUFFER] = gl->IsBuffer,
      [TEXTURE] = gl->IsTexture,
   };

   /* The binding can be restored only if the name has not been deleted since it
    * was bound. If the layer did not see the binding being made, it came from a
    * display list or glPopAttrib() at an unknown time. Use 0 for that time, so
    * that any deletion of this name makes the result false.
    */
   const bool was_seen =
      point < BIND_POINT_COUNT && context->bound[point].name == name;
   const uint64_t bound_at =
      was_seen ? context->bound[point].deletion_count : 0;
   return !name || (*deleted_at(context, point, name) <= bound_at &&
                    exists[type_at(point)](name));
}
