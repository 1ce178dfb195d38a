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
   /* Mesa shares framebuffers between contexts, as GL_EXT_framebuffer_object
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

/* Returns the place that records when this object name was last deleted, as a
 * value of share_group::deletion_count. "point" (enum bind_point) gives the
 * object's type. To keep the array at a fixed size, several names share each
 * place, and so count as deleted together. That at worst stops the layer from
 * changing a binding.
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
   /* Deletions matter only if objects are shared, because GL unbinds a deleted
    * object from the context that deletes it.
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

   /* If the layer did not see this binding being made, it came from a display
    * list or glPopAttrib(). Assume that it is older than all deletions, so that
    * any deletion of this name prevents restoring it.
    */
   const bool was_seen =
      point < BIND_POINT_COUNT && context->bound[point].name == name;
   const uint64_t bound_at =
      was_seen ? context->bound[point].deletion_count : 0;
   return !name || (*deleted_at(context, point, name) <= bound_at &&
                    exists[type_at(point)](name));
}
