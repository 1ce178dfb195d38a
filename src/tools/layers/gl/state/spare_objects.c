/* SPDX-License-Identifier: MIT */

#include "spare_objects.h"

#include "bindings.h"

static GLenum
depth_stencil_attachment(GLenum format)
{
   if (format == GL_DEPTH24_STENCIL8 || format == GL_DEPTH32F_STENCIL8)
      return GL_DEPTH_STENCIL_ATTACHMENT;
   return format == GL_STENCIL_INDEX8 ? GL_STENCIL_ATTACHMENT
                                      : GL_DEPTH_ATTACHMENT;
}

/* Returns the sized equivalent of an unsized colour format, and any other
 * format unchanged. GLES accepts only sized formats for a renderbuffer.
 */
static GLenum
sized_format(GLenum format)
{
   if (format == GL_RGBA || format == GL_BGRA)
      return GL_RGBA8;
   return format == GL_RGB ? GL_RGB8 : format;
}

static bool
make_target(const struct gl_api *gl, struct spare_target *target,
            const struct draw_state *state, GLsizei width, GLsizei height)
{
   gl->GenFramebuffers(1, &target->framebuffer);
   gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, target->framebuffer);

   GLenum draw_buffers[MAX_COLOR_BUFFERS] = {GL_NONE};
   GLsizei draw_buffer_count = 1;
   for (unsigned i = 0; i <= MAX_COLOR_BUFFERS; i++) {
      const bool is_color = i < MAX_COLOR_BUFFERS;
      const GLenum format =
         (is_color ? state->target.colors[i] : state->target.depth_stencil)
            .format;
      if (!format)
         continue;

      const GLenum attachment =
         is_color ? GL_COLOR_ATTACHMENT0 + i : depth_stencil_attachment(format);
      gl->GenRenderbuffers(1, &target->renderbuffers[i]);
      gl->BindRenderbuffer(GL_RENDERBUFFER, target->renderbuffers[i]);
      gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, state->record.samples,
                                         sized_format(format), width, height);
      gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment,
                                  GL_RENDERBUFFER, target->renderbuffers[i]);
      if (is_color) {
         draw_buffers[i] = attachment;
         draw_buffer_count = i + 1;
      }
   }
   gl->DrawBuffers(draw_buffer_count, draw_buffers);
   return gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) ==
          GL_FRAMEBUFFER_COMPLETE;
}

static bool
can_be_tiny(const struct sampled_texture *texture)
{
   return texture->name && texture->gives_plain_floats &&
          texture->target != GL_TEXTURE_1D &&
          texture->target != GL_TEXTURE_CUBE_MAP_ARRAY;
}

bool
spare_objects_init(const struct context *context, struct spare_objects *spares,
                   const struct draw_state *state)
{
   const struct gl_api *gl = &context->gl;
   *spares = (struct spare_objects){
      .state = state,
      .draw_framebuffer = gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING),
      .read_framebuffer = gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING),
      .renderbuffer = gl_integer(gl, GL_RENDERBUFFER_BINDING),
      .query_buffer =
         gl->has_query_buffer ? gl_integer(gl, GL_QUERY_BUFFER_BINDING) : 0,
      .unpack_buffer = gl_integer(gl, GL_PIXEL_UNPACK_BUFFER_BINDING),
      .active_texture = gl_integer(gl, GL_ACTIVE_TEXTURE),
   };

   for (unsigned i = 0; i < state->texture_count; i++) {
      const struct sampled_texture *texture = &state->textures[i];
      if (can_be_tiny(texture) &&
          !bindings_can_restore(context, BIND_TEXTURE0 + texture->unit,
                                texture->name))
         return false;
   }
   return bindings_can_restore(context, BIND_DRAW_FRAMEBUFFER,
                               spares->draw_framebuffer) &&
          bindings_can_restore(context, BIND_READ_FRAMEBUFFER,
                               spares->read_framebuffer) &&
          bindings_can_restore(context, BIND_RENDERBUFFER,
                               spares->renderbuffer) &&
          bindings_can_restore(context, BIND_QUERY_BUFFER,
                               spares->query_buffer) &&
          bindings_can_restore(context, BIND_UNPACK_BUFFER,
                               spares->unpack_buffer);
}

bool
spare_objects_make_targets(const struct gl_api *gl,
                           struct spare_objects *spares)
{
   const struct draw_state *state = spares->state;
   if (spares->query_buffer)
      gl->BindBuffer(GL_QUERY_BUFFER, 0);

   gl->BindFramebuffer(GL_READ_FRAMEBUFFER, spares->draw_framebuffer);
   return make_target(gl, &spares->full_size, state, state->record.width,
                      state->record.height) &&
          make_target(gl, &spares->one_pixel, state, 1, 1);
}

void
spare_objects_bind_target(const struct gl_api *gl,
                          const struct spare_objects *spares, bool is_full_size)
{
   const struct spare_target *target =
      is_full_size ? &spares->full_size : &spares->one_pixel;
   gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, target->framebuffer);
   if (!is_full_size || !spares->state->target.depth_stencil.format)
      return;

   /* Copy the program's depth and stencil values into the temporary
    * framebuffer. Asking for both is safe, because a blit skips a buffer that
    * either framebuffer lacks. The program's scissor test limits the copy,
    * which is harmless because it also limits the draw that follows.
    */
   const GLint width = spares->state->record.width,
               height = spares->state->record.height;
   gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height,
                       GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT, GL_NEAREST);
}

/* Makes the bound texture a single grey texel. It is opaque, so that an alpha
 * test does not discard the fragments.
 */
static void
fill_tiny_texture(const struct gl_api *gl, GLenum target)
{
   static const GLubyte grey[] = {128, 128, 128, 255};
   if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY) {
      gl->TexImage3D(target, 0, GL_RGBA8, 1, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     grey);
   } else {
      const bool is_cube = target == GL_TEXTURE_CUBE_MAP;
      for (unsigned face = 0; face < (is_cube ? 6 : 1); face++)
         gl->TexImage2D(is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face
                                : target,
                        0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, grey);
   }
   gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
   gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

bool
spare_objects_bind_tiny_textures(const struct gl_api *gl,
                                 struct spare_objects *spares)
{
   static const GLenum skips[] = {GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
                                  GL_UNPACK_SKIP_IMAGES};
   GLint programs_skips[3];

   /* Give up if the program has GL_HISTOGRAM or GL_MINMAX enabled, because the
    * texels that this function uploads would change the program's results.
    */
   if (gl->has_lists && gl_has_extension(gl, "GL_ARB_imaging") &&
       (gl->IsEnabled(GL_HISTOGRAM) || gl->IsEnabled(GL_MINMAX)))
      return false;

   gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
   for (unsigned i = 0; i < 3; i++) {
      programs_skips[i] = gl_integer(gl, skips[i]);
      gl->PixelStorei(skips[i], 0);
   }

   bool has_any = false;
   for (unsigned i = 0; i < spares->state->texture_count; i++) {
      const struct sampled_texture *texture = &spares->state->textures[i];
      if (!can_be_tiny(texture))
         continue;

      has_any = true;
      gl->GenTextures(1, &spares->tiny_textures[i]);
      gl->ActiveTexture(GL_TEXTURE0 + texture->unit);
      gl->BindTexture(texture->target, spares->tiny_textures[i]);
      fill_tiny_texture(gl, texture->target);
   }

   for (unsigned i = 0; i < 3; i++)
      gl->PixelStorei(skips[i], programs_skips[i]);
   gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, spares->unpack_buffer);
   return has_any;
}

static void
delete_target(const struct gl_api *gl, const struct spare_target *target)
{
   gl->DeleteFramebuffers(1, &target->framebuffer);
   gl->DeleteRenderbuffers(MAX_COLOR_BUFFERS + 1, target->renderbuffers);
}

void
spare_objects_clear(const struct gl_api *gl, struct spare_objects *spares)
{
   for (unsigned i = 0; i < spares->state->texture_count; i++) {
      const struct sampled_texture *texture = &spares->state->textures[i];
      if (spares->tiny_textures[i]) {
         gl->ActiveTexture(GL_TEXTURE0 + texture->unit);
         gl->BindTexture(texture->target, texture->name);
      }
   }
   gl->DeleteTextures(spares->state->texture_count, spares->tiny_textures);
   gl->ActiveTexture(spares->active_texture);

   gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, spares->draw_framebuffer);
   gl->BindFramebuffer(GL_READ_FRAMEBUFFER, spares->read_framebuffer);
   gl->BindRenderbuffer(GL_RENDERBUFFER, spares->renderbuffer);
   if (spares->query_buffer)
      gl->BindBuffer(GL_QUERY_BUFFER, spares->query_buffer);
   delete_target(gl, &spares->full_size);
   delete_target(gl, &spares->one_pixel);
}
