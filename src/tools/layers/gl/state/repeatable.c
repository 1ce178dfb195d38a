/* SPDX-License-Identifier: MIT */

#include "repeatable.h"

#include "program_monitors.h"
#include "query_names.h"

#define GL_SHADER_PIXEL_LOCAL_STORAGE_EXT 0x8F64

static bool
feeds_back(const struct gl_api *gl)
{
   return (gl->has_lists && gl_integer(gl, GL_RENDER_MODE) != GL_RENDER) ||
          (gl->has_transform_feedback2 &&
           gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
           !gl_integer(gl, GL_TRANSFORM_FEEDBACK_PAUSED));
}

/* Returns whether an ARB assembly vertex or fragment program is enabled that
 * might write to memory. With GL_NV_gpu_program5, any assembly program can.
 * Unlike a GLSL shader, it has no uniforms from which the layer could tell, so
 * the layer assumes that it does.
 */
static bool
has_assembly_with_stores(const struct gl_api *gl)
{
   return gl->has_lists && gl_has_extension(gl, "GL_NV_gpu_program5") &&
          (gl->IsEnabled(GL_VERTEX_PROGRAM_ARB) ||
           gl->IsEnabled(GL_FRAGMENT_PROGRAM_ARB));
}

/* Returns whether the draw's framebuffer has data that exists only in the
 * on-chip memory of a tiled GPU. Such data is lost on a flush or when another
 * framebuffer is bound, and the layer would do both if it repeated the draw.
 */
static bool
keeps_data_in_tiles(const struct context *context,
                    const struct draw_state *state)
{
   const struct gl_api *gl = &context->gl;
   return (gl_has_extension(gl, "GL_EXT_shader_pixel_local_storage") &&
           gl->IsEnabled(GL_SHADER_PIXEL_LOCAL_STORAGE_EXT)) ||
          (context->framebuffer && state->record.samples &&
           (gl_has_extension(gl, "GL_EXT_multisampled_render_to_texture") ||
            gl_has_extension(gl, "GL_IMG_multisampled_render_to_texture")));
}

/* Returns whether the bound framebuffer is a multiview one. The layer repeats a
 * draw into its own copy of the framebuffer, which has a single view. A
 * multiview draw would fail there, and could crash in a no-error context.
 */
static bool
has_several_views(const struct context *context)
{
   static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0,
                                        GL_DEPTH_ATTACHMENT};
   GLint views = 0;
   if (!context->framebuffer ||
       !gl_has_extension(&context->gl, "GL_OVR_multiview"))
      return false;
   for (unsigned i = 0; !views && i < 2; i++)
      context->gl.GetFramebufferAttachmentParameteriv(
         GL_DRAW_FRAMEBUFFER, attachments[i],
         GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR, &views);
   return views;
}

const char *
repeatable_find_obstacle(const struct context *context,
                         const struct draw_state *state)
{
   const struct gl_api *gl = &context->gl;
   const enum work_kind kind = context->current.work.kind;
   if (kind == WORK_DISPATCH)
      return "it has side effects: it is a compute dispatch";
   if (kind == WORK_IMMEDIATE)
      return "it may have side effects: it is a display list or immediate mode";
   if (!gl->has_gl3 || !(gl->has_timer || gl->is_software))
      return "experiments need GL 3.0 or GLES 3.0, and timer queries";
   if (state->has_failed_link)
      return "it may have side effects: its program's last link failed, so GL "
             "does not describe the shaders that run";
   if (state->shaders_write_memory ||
       context->share_group->has_resident_memory ||
       has_assembly_with_stores(gl))
      return "it may have side effects: its shaders can write to images, "
             "buffers or atomic counters";
   if (feeds_back(gl))
      return "it has side effects: its vertices are fed back to the program, "
             "by transform feedback or glRenderMode()";
   if (query_names_program_may_count(context) ||
       (gl_has_extension(gl, "GL_HP_occlusion_test") &&
        gl->IsEnabled(GL_OCCLUSION_TEST_HP)))
      return "it has side effects: it counts in a query or transform feedback "
             "that the program has active";
   if (program_monitors_are_active())
      return "it has side effects: it counts in a performance monitor that the "
             "program has active";
   if (context->renders_conditionally)
      return "it is rendered conditionally";
   if (keeps_data_in_tiles(context, state))
      return "its target holds data that a change of framebuffer would lose";
   if (has_several_views(context))
      return "it draws to a multiview framebuffer";
   if (!state->record.width)
      return "the size of its target is not known";
   return NULL;
}
