/* SPDX-License-Identifier: MIT */

#include "draw_target.h"

#include "bindings.h"
#include "texture_kinds.h"

static GLint
attachment_value(const struct gl_api *gl, GLenum attachment, GLenum name)
{
   GLint value = 0;
   gl->GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, name,
                                           &value);
   return value;
}

static struct image
read_renderbuffer(const struct context *context, GLuint name)
{
   const struct gl_api *gl = &context->gl;
   const GLuint bound = gl_integer(gl, GL_RENDERBUFFER_BINDING);
   if (!bindings_can_restore(context, BIND_RENDERBUFFER, bound))
      return (struct image){0};

   GLint values[3] = {0};
   gl->BindRenderbuffer(GL_RENDERBUFFER, name);
   gl->GetRenderbufferParameteriv(GL_RENDERBUFFER,
                                  GL_RENDERBUFFER_INTERNAL_FORMAT, &values[0]);
   gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH,
                                  &values[1]);
   gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT,
                                  &values[2]);
   gl->BindRenderbuffer(GL_RENDERBUFFER, bound);
   return (struct image){values[0], values[1], values[2]};
}

#define IMAGE_PROPERTY_COUNT 3
static const GLenum image_properties[IMAGE_PROPERTY_COUNT] = {
   GL_TEXTURE_INTERNAL_FORMAT, GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT};

static bool
has_texture_kind(const struct gl_api *gl, const struct texture_kind *kind)
{
   GLint bound = -1;
   gl->GetIntegerv(kind->binding, &bound);
   return bound != -1;
}

/* Finds a texture unit on which the program has no texture bound, and makes it
 * the active unit. Returns false if there is no such unit.
 */
static bool
activate_free_unit(const struct gl_api *gl)
{
   for (GLint unit = gl_integer(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
        unit-- > 0;) {
      gl->ActiveTexture(GL_TEXTURE0 + unit);
      GLint bound = 0;
      for (unsigned i = 0; !bound && i < TEXTURE_KIND_COUNT; i++)
         bound = gl_integer(gl, texture_kinds[i].binding);
      if (!bound)
         return true;
   }
   return false;
}

/* Reads the internal format, width and height of one level of a texture into
 * "values", by binding the texture to the active unit, which must be unused. A
 * texture's target cannot be queried, so each target is tried in turn. Binding
 * to a wrong target normally fails, but in a no-error context Mesa binds the
 * texture to its real target instead. So all targets are unbound at the end.
 */
static void
read_by_binding(const struct gl_api *gl, GLuint name, GLint level,
                GLint *values)
{
   const struct texture_kind *kind = NULL;
   for (unsigned i = 0; !kind && i < TEXTURE_KIND_COUNT; i++) {
      if (!has_texture_kind(gl, &texture_kinds[i]))
         continue;
      gl->BindTexture(texture_kinds[i].target, name);
      if (gl_integer(gl, texture_kinds[i].binding) == (GLint)name)
         kind = &texture_kinds[i];
   }
   for (unsigned i = 0; kind && i < IMAGE_PROPERTY_COUNT; i++)
      values[i] =
         texture_level_value(gl, kind->target, level, image_properties[i]);

   for (unsigned i = 0; i < TEXTURE_KIND_COUNT; i++) {
      if (gl_integer(gl, texture_kinds[i].binding))
         gl->BindTexture(texture_kinds[i].target, 0);
   }
}

static struct image
read_attached_texture(const struct gl_api *gl, GLenum attachment, GLuint name)
{
   const GLint level =
      attachment_value(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
   GLint values[IMAGE_PROPERTY_COUNT] = {0};

   if (gl->has_direct_state) {
      for (unsigned i = 0; i < IMAGE_PROPERTY_COUNT; i++)
         gl->GetTextureLevelParameteriv(name, level, image_properties[i],
                                        &values[i]);
   } else if (gl->has_level_queries && activate_free_unit(gl)) {
      read_by_binding(gl, name, level, values);
   }
   return (struct image){values[0], values[1], values[2]};
}

static struct image
read_attachment(const struct context *context, GLenum attachment)
{
   const struct gl_api *gl = &context->gl;
   const GLenum type =
      attachment_value(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
   if (type == GL_NONE)
      return (struct image){0};

   const GLuint name =
      attachment_value(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);

   /* The attached object's name may have been deleted. Do not bind such a name,
    * because that would create a new object.
    */
   if (!(type == GL_RENDERBUFFER ? gl->IsRenderbuffer : gl->IsTexture)(name))
      return (struct image){0};
   return type == GL_RENDERBUFFER ? read_renderbuffer(context, name)
                                  : read_attached_texture(gl, attachment, name);
}

/* Returns the sized internal format that has these numbers of depth and stencil
 * bits. The layer creates a buffer of this format and blits the program's depth
 * buffer into it, which GL allows only if the two formats are identical.
 */
static GLenum
depth_stencil_format(GLint depth, bool is_float, GLint stencil)
{
   if (!depth)
      return stencil ? GL_STENCIL_INDEX8 : GL_NONE;
   if (is_float)
      return stencil ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
   if (stencil)
      return GL_DEPTH24_STENCIL8;
   return depth <= 16   ? GL_DEPTH_COMPONENT16
          : depth <= 24 ? GL_DEPTH_COMPONENT24
                        : GL_DEPTH_COMPONENT32;
}

static GLint
attachment_bits(const struct gl_api *gl, GLenum attachment, GLenum name)
{
   return attachment_value(gl, attachment,
                           GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
             ? attachment_value(gl, attachment, name)
             : 0;
}

static GLenum
read_depth_stencil_format(const struct gl_api *gl, GLenum depth, GLenum stencil)
{
   if (!gl->has_gl3)
      return depth_stencil_format(gl_integer(gl, GL_DEPTH_BITS), false,
                                  gl_integer(gl, GL_STENCIL_BITS));

   return depth_stencil_format(
      attachment_bits(gl, depth, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE),
      attachment_bits(gl, depth, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) ==
         GL_FLOAT,
      attachment_bits(gl, stencil, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE));
}

static GLenum
read_window_format(const struct gl_api *gl)
{
   GLint red, alpha;
   if (gl->has_gl3) {
      const GLenum buffer = gl->is_gles                       ? GL_BACK
                            : gl_integer(gl, GL_DOUBLEBUFFER) ? GL_BACK_LEFT
                                                              : GL_FRONT_LEFT;
      red = attachment_bits(gl, buffer, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
      alpha = attachment_bits(gl, buffer, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE);
   } else {
      red = gl_integer(gl, GL_RED_BITS);
      alpha = gl_integer(gl, GL_ALPHA_BITS);
   }

   switch (red) {
   case 4:
      return GL_RGBA4;
   case 5:
      return alpha ? GL_RGB5_A1 : GL_RGB565;
   case 10:
      return GL_RGB10_A2;
   case 16:
      return GL_RGBA16F;
   default:
      return alpha ? GL_RGBA8 : GL_RGB8;
   }
}

/* Reads the size and formats of the window. Querying the size can take a round
 * trip to the X server, so it is cached until the viewport changes, as it does
 * when a program handles a resize.
 */
static void
read_window(struct context *context, struct draw_target *target)
{
   const GLint *viewport = known_viewport(&context->known, &context->gl);
   struct window_size *known = &context->window_size;
   if (known->drawable != context->binding.draw.id ||
       memcmp(known->viewport, viewport, sizeof(known->viewport)) != 0) {
      *known = (struct window_size){.drawable = context->binding.draw.id};
      memcpy(known->viewport, viewport, sizeof(known->viewport));
      if (known->drawable)
         context->system->surface_size(&context->binding, &known->width,
                                       &known->height);
   }
   if (!known->drawable)
      return;

   target->colors[0] = target->depth_stencil =
      (struct image){0, known->width, known->height};
   target->colors[0].format = read_window_format(&context->gl);
   target->depth_stencil.format =
      read_depth_stencil_format(&context->gl, GL_DEPTH, GL_STENCIL);
}

static void
read_framebuffer(const struct context *context, struct draw_target *target)
{
   const struct gl_api *gl = &context->gl;
   if (!gl->has_programs)
      return;

   const GLint count = gl->has_gl3 ? gl_integer(gl, GL_MAX_DRAW_BUFFERS) : 1;
   for (GLint i = 0; i < count && i < MAX_COLOR_BUFFERS; i++) {
      const GLenum attachment = gl->has_gl3
                                   ? gl_integer(gl, GL_DRAW_BUFFER0 + i)
                                   : GL_COLOR_ATTACHMENT0;
      if (attachment != GL_NONE)
         target->colors[i] = read_attachment(context, attachment);
   }
   target->depth_stencil = read_attachment(context, GL_DEPTH_ATTACHMENT);
   target->depth_stencil.format =
      read_depth_stencil_format(gl, GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT);
}

void
draw_target_read(struct context *context, struct draw_target *target)
{
   if (context->framebuffer) {
      bindings_lock(context);
      read_framebuffer(context, target);
      bindings_unlock(context);
   } else {
      read_window(context, target);
   }
}
