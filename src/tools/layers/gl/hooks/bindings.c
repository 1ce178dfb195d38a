/* SPDX-License-Identifier: MIT */

/*
 * Hooks that track which objects the program binds and deletes. The layer needs
 * this to know whether it can change a binding and restore it afterwards, which
 * is impossible once the bound object's name has been deleted.
 */

#include "layers/gl/state/bindings.h"
#include "capture/hash.h"
#include "layers/gl/state/objects.h"
#include "intercept.h"

static void
note_texture(struct context *context, GLuint unit, GLuint name)
{
   if (unit >= MAX_TEXTURE_UNITS)
      return;

   const GLuint *bound = &context->bound[BIND_TEXTURE0 + unit].name;
   context->textures_hash ^= hash_bytes(unit, bound, sizeof(*bound)) ^
                             hash_bytes(unit, &name, sizeof(name));
   bindings_note(context, BIND_TEXTURE0 + unit, name);
}

static void
note_textures(struct context *context, GLuint first, GLsizei count,
              const GLuint *names)
{
   for (GLsizei i = 0; i < count && i < MAX_TEXTURE_UNITS; i++)
      note_texture(context, first + i, names ? names[i] : 0);
}

static void
note_other(struct context *context, GLenum target, GLuint name)
{
   if (target == GL_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER) {
      bindings_note(context, BIND_DRAW_FRAMEBUFFER, name);
      known_state_forget(&context->known, KNOWN_FRAMEBUFFER);
   }
   if (target == GL_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER)
      bindings_note(context, BIND_READ_FRAMEBUFFER, name);
   else if (target == GL_RENDERBUFFER)
      bindings_note(context, BIND_RENDERBUFFER, name);
   else if (target == GL_QUERY_BUFFER)
      bindings_note(context, BIND_QUERY_BUFFER, name);
   else if (target == GL_PIXEL_UNPACK_BUFFER)
      bindings_note(context, BIND_UNPACK_BUFFER, name);
}

/* Handles glPopAttrib() and glPopClientAttrib(). They can bind an object whose
 * name has since been deleted and reused. If the layer unbound such an object
 * for its own work, it could not bind it again. So set each binding's
 * deletion_count to 0, as if it had been made before any object was deleted.
 * bindings_can_restore() then returns false for any name that has ever been
 * deleted.
 */
static void
note_pop(struct context *context)
{
   known_state_forget(&context->known, KNOWN_ALL);
   for (unsigned point = 0; point < BIND_POINT_COUNT; point++)
      context->bound[point].deletion_count = 0;
}

#define NOTING_HOOK(function, parameters, arguments, note)                     \
   HOOK(void, function, parameters, arguments)                                 \
   {                                                                           \
      struct context *context = current_context;                               \
      if (context)                                                             \
         (note);                                                               \
      FORWARD(function, arguments);                                            \
   }

#define BIND_HOOK(function)                                                    \
   NOTING_HOOK(function, (GLenum target, GLuint name), (target, name),         \
               note_other(context, target, name))

#define DELETE_HOOK(function, type)                                            \
   HOOK(void, function, (GLsizei count, const GLuint *names), (count, names))  \
   {                                                                           \
      struct context *context = current_context;                               \
      if (context)                                                             \
         bindings_lock(context);                                               \
      REAL(function)(count, names);                                            \
      if (context) {                                                           \
         bindings_note_deletion(context, type, count, names);                  \
         bindings_unlock(context);                                             \
         known_state_forget(&context->known, KNOWN_FRAMEBUFFER);               \
      }                                                                        \
      if ((type) == BIND_DRAW_FRAMEBUFFER)                                     \
         objects_changed();                                                    \
   }

#define FRAMEBUFFER_HOOKS(suffix)                                              \
   BIND_HOOK(glBindFramebuffer##suffix)                                        \
   BIND_HOOK(glBindRenderbuffer##suffix)                                       \
   DELETE_HOOK(glDeleteFramebuffers##suffix, BIND_DRAW_FRAMEBUFFER)            \
   DELETE_HOOK(glDeleteRenderbuffers##suffix, BIND_RENDERBUFFER)

/* clang-format off */
FRAMEBUFFER_HOOKS()
FRAMEBUFFER_HOOKS(EXT)
FRAMEBUFFER_HOOKS(OES)
BIND_HOOK(glBindBuffer)
BIND_HOOK(glBindBufferARB)
DELETE_HOOK(glDeleteBuffers, BIND_UNPACK_BUFFER)
DELETE_HOOK(glDeleteBuffersARB, BIND_UNPACK_BUFFER)
DELETE_HOOK(glDeleteTextures, BIND_TEXTURE0)
DELETE_HOOK(glDeleteTexturesEXT, BIND_TEXTURE0)
NOTING_HOOK(glActiveTexture, (GLenum unit), (unit), context->active_unit = unit - GL_TEXTURE0)
NOTING_HOOK(glActiveTextureARB, (GLenum unit), (unit), context->active_unit = unit - GL_TEXTURE0)
NOTING_HOOK(glBindTexture, (GLenum target, GLuint name), (target, name), note_texture(context, context->active_unit, name))
NOTING_HOOK(glBindTextureEXT, (GLenum target, GLuint name), (target, name), note_texture(context, context->active_unit, name))
NOTING_HOOK(glBindTextureUnit, (GLuint unit, GLuint name), (unit, name), note_texture(context, unit, name))
NOTING_HOOK(glBindMultiTextureEXT, (GLenum unit, GLenum target, GLuint name), (unit, target, name), note_texture(context, unit - GL_TEXTURE0, name))
NOTING_HOOK(glBindTextures, (GLuint first, GLsizei count, const GLuint *names), (first, count, names), note_textures(context, first, count, names))
NOTING_HOOK(glPopAttrib, (void), (), note_pop(context))
NOTING_HOOK(glPopClientAttrib, (void), (), note_pop(context))
/* clang-format on */
