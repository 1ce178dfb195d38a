/* SPDX-License-Identifier: MIT */

#include "draw_state.h"

#include <stdio.h>

#include "objects.h"
#include "texture_kinds.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns the attachment whose size and format represent the whole framebuffer:
 * the first color buffer, or else the depth and stencil buffer.
 */
static const struct image *
main_image(const struct draw_state *state)
{
   for (unsigned i = 0; i < MAX_COLOR_BUFFERS; i++) {
      if (state->target.colors[i].format)
         return &state->target.colors[i];
   }
   return &state->target.depth_stencil;
}

static void
add_texture(const struct gl_api *gl, struct draw_state *state,
            const struct texture_kind *kind, GLuint unit,
            bool gives_plain_floats)
{
   for (unsigned i = 0; i < state->texture_count; i++) {
      if (state->textures[i].unit == unit &&
          state->textures[i].target == kind->target)
         return;
   }
   if (state->texture_count == SPOOL_MAX_TEXTURES ||
       (gl->has_programs &&
        unit >= (GLuint)gl_integer(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS)))
      return;

   gl->ActiveTexture(GL_TEXTURE0 + unit);
   state->textures[state->texture_count++] = (struct sampled_texture){
      kind->target, kind->binding, unit, gl_integer(gl, kind->binding),
      gives_plain_floats};
}

/* Adds to "state" the texture that each of the "count" elements of a sampler
 * uniform reads. "name" is the uniform's name. For an array it ends in "[0]",
 * and this function overwrites that index with each element's, so the buffer
 * must have room for a longer number.
 */
static void
add_samplers(const struct gl_api *gl, struct draw_state *state, GLuint program,
             char *name, GLint count, const struct texture_kind *kind,
             bool is_plain)
{
   char *index = count > 1 ? strrchr(name, '[') : NULL;
   for (GLint i = 0; i < (index ? count : 1) && i < SPOOL_MAX_TEXTURES; i++) {
      if (index)
         sprintf(index, "[%d]", i);

      /* Leave room for two values, because glGetUniformiv() on a bindless
       * sampler writes a 64-bit handle instead of a texture unit.
       */
      GLint unit[2] = {0};
      const GLint location = gl->GetUniformLocation(program, name);
      if (location >= 0) {
         gl->GetUniformiv(program, location, unit);
         add_texture(gl, state, kind, unit[0], is_plain);
      }
   }
}

/* Adds the textures that the shader program samples to "state", unless that is
 * NULL. Returns whether its shaders can write to memory.
 */
static bool
read_uniforms(const struct gl_api *gl, struct draw_state *state, GLuint program)
{
   GLint count = 0, blocks = 0;
   gl->GetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
   if (gl->has_storage_blocks)
      gl->GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK,
                                GL_ACTIVE_RESOURCES, &blocks);
   bool writes = blocks > 0;

   for (GLint i = 0; i < count; i++) {
      char name[256] = "";
      GLint size = 0;
      GLenum type = GL_FLOAT;
      gl->GetActiveUniform(program, i, sizeof(name) - 16, NULL, &size, &type,
                           name);
      writes |= type == GL_UNSIGNED_INT_ATOMIC_COUNTER ||
                (type >= GL_IMAGE_1D &&
                 type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY);

      for (unsigned kind = 0; state && kind < TEXTURE_KIND_COUNT; kind++) {
         for (unsigned j = 0; j < SAMPLER_TYPES_PER_KIND; j++) {
            if (texture_kinds[kind].samplers[j] == type)
               add_samplers(gl, state, program, name, size,
                            &texture_kinds[kind], j == 0);
         }
      }
   }
   return writes;
}

bool
draw_state_program_writes(const struct gl_api *gl, GLuint program)
{
   return read_uniforms(gl, NULL, program);
}

/* Adds to "state" the textures that a shader program samples, and whether it
 * can write to memory. GL's queries describe only the latest link. But the
 * shaders from an earlier link keep running if the latest link failed or was
 * done in another context. So the shader program also counts as writing to
 * memory if an earlier link could (once_wrote).
 */
static void
read_program(const struct context *context, struct draw_state *state,
             GLuint program)
{
   state->has_failed_link |= !gl_is_linked(&context->gl, program);
   state->shaders_write_memory |=
      read_uniforms(&context->gl, state, program) ||
      objects_executable(context, program).once_wrote;
}

static void
read_fixed_function_textures(const struct gl_api *gl, struct draw_state *state)
{
   const GLint unit_count = gl_integer(gl, GL_MAX_TEXTURE_UNITS);
   for (GLint unit = 0; unit < unit_count; unit++) {
      gl->ActiveTexture(GL_TEXTURE0 + unit);
      for (unsigned i = 0; i < FIXED_FUNCTION_KINDS; i++) {
         const struct texture_kind *kind = &texture_kinds[i];
         if ((!gl->is_gles || kind->target == GL_TEXTURE_2D) &&
             gl->IsEnabled(kind->target)) {
            add_texture(gl, state, kind, unit, true);
            break;
         }
      }
   }
}

static void
read_shaders(const struct context *context, struct draw_state *state)
{
   const struct gl_api *gl = &context->gl;
   const GLuint program = context->current.program->name;
   if (program)
      read_program(context, state, program);
   else if (gl->has_fixed_function)
      read_fixed_function_textures(gl, state);

   const GLuint pipeline = gl->has_pipelines &&
                                 !gl_integer(gl, GL_CURRENT_PROGRAM) &&
                                 context->current.work.kind != WORK_DISPATCH
                              ? gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING)
                              : 0;
   static const GLenum stages[] = {
      GL_VERTEX_SHADER,          GL_GEOMETRY_SHADER, GL_TESS_CONTROL_SHADER,
      GL_TESS_EVALUATION_SHADER, GL_TASK_SHADER_NV,  GL_MESH_SHADER_NV};
   for (unsigned i = 0; pipeline && i < COUNT_OF(stages); i++) {
      GLint other = 0;
      gl->GetProgramPipelineiv(pipeline, stages[i], &other);
      if (other && (GLuint)other != program)
         read_program(context, state, other);
   }
}

void
draw_state_read(struct context *context, struct draw_state *state)
{
   const struct gl_api *gl = &context->gl;
   *state = (struct draw_state){0};
   gl->GetIntegerv(GL_VIEWPORT, state->record.viewport);
   state->record.samples = gl_integer(gl, GL_SAMPLES);
   state->record.tests_depth = gl->IsEnabled(GL_DEPTH_TEST);

   const GLenum active = gl_integer(gl, GL_ACTIVE_TEXTURE);
   draw_target_read(context, &state->target);
   state->record.width = main_image(state)->width;
   state->record.height = main_image(state)->height;

   if (context->current.work.kind != WORK_PIXELS)
      read_shaders(context, state);
   gl->ActiveTexture(active);
}

static void
describe_texture(struct context *context, const struct sampled_texture *texture,
                 struct spool_texture *out)
{
   const struct gl_api *gl = &context->gl;
   const GLenum target = texture->target;
   *out = (struct spool_texture){
      .unit = texture->unit,
      .name = objects_shown_name(context, GL_TEXTURE, texture->name),
   };
   gl_enum_name(target, out->target, sizeof(out->target));
   objects_read_label(gl, GL_TEXTURE, texture->name, out->label,
                      sizeof(out->label));
   if (target == GL_TEXTURE_EXTERNAL_OES)
      return;

   gl->ActiveTexture(GL_TEXTURE0 + texture->unit);
   out->width = texture_level_value(gl, target, 0, GL_TEXTURE_WIDTH);
   out->height = texture_level_value(gl, target, 0, GL_TEXTURE_HEIGHT);
   out->depth = texture_level_value(gl, target, 0, GL_TEXTURE_DEPTH);
   if (out->width)
      gl_enum_name(
         texture_level_value(gl, target, 0, GL_TEXTURE_INTERNAL_FORMAT),
         out->format, sizeof(out->format));

   GLint filter = 0;
   const GLuint sampler =
      gl->has_samplers ? gl_integer(gl, GL_SAMPLER_BINDING) : 0;
   if (sampler)
      gl->GetSamplerParameteriv(sampler, GL_TEXTURE_MIN_FILTER, &filter);
   else if (target != GL_TEXTURE_BUFFER)
      gl->GetTexParameteriv(target, GL_TEXTURE_MIN_FILTER, &filter);
   if (filter)
      gl_enum_name(filter, out->min_filter, sizeof(out->min_filter));
}

void
draw_state_write(struct context *context, struct draw_state *state, uint32_t id)
{
   const struct gl_api *gl = &context->gl;
   struct spool_texture textures[SPOOL_MAX_TEXTURES];
   const GLenum active = gl_integer(gl, GL_ACTIVE_TEXTURE);
   for (unsigned i = 0; i < state->texture_count; i++)
      describe_texture(context, &state->textures[i], &textures[i]);
   gl->ActiveTexture(active);

   char format[SPOOL_MAX_ENUM_B] = "", blending[3 * SPOOL_MAX_ENUM_B] = "";
   if (main_image(state)->format)
      gl_enum_name(main_image(state)->format, format, sizeof(format));
   if (context->current.work.kind != WORK_PIXELS && gl->IsEnabled(GL_BLEND)) {
      char source[SPOOL_MAX_ENUM_B], destination[SPOOL_MAX_ENUM_B];
      gl_enum_name(
         gl_integer(gl, gl->has_programs ? GL_BLEND_SRC_RGB : GL_BLEND_SRC),
         source, sizeof(source));
      gl_enum_name(
         gl_integer(gl, gl->has_programs ? GL_BLEND_DST_RGB : GL_BLEND_DST),
         destination, sizeof(destination));
      snprintf(blending, sizeof(blending), "%s, %s", source, destination);
   }

   state->record.id = id;
   writer_append(&context->rows.writer,
                 RECORD(SPOOL_STATE, &state->record, .array = textures,
                        .array_B = state->texture_count * sizeof(textures[0]),
                        .texts = {format, blending}));
}
