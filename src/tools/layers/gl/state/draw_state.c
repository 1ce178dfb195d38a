/* SPDX-License-Identifier: MIT */

#include "draw_state.h"

#include <stdio.h>

#include "bindings.h"
#include "objects.h"

#define GL_SAMPLER_EXTERNAL_OES         0x8D66
#define GL_TEXTURE_BINDING_EXTERNAL_OES 0x8D67

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Each texture target with its GLSL sampler types. The first type is the
 * ordinary float sampler, or 0 if the target has none.
 */
static const struct texture_kind {
   GLenum target;
   GLenum binding;
   GLenum samplers[4];
} texture_kinds[] = {
#define KIND(target, ...)                                                      \
   {                                                                           \
      GL_TEXTURE_##target, GL_TEXTURE_BINDING_##target,                        \
      {                                                                        \
         __VA_ARGS__                                                           \
      }                                                                        \
   }
#define TYPED(name)                                                            \
   GL_SAMPLER_##name, GL_INT_SAMPLER_##name, GL_UNSIGNED_INT_SAMPLER_##name
   /* The first FIXED_FUNCTION_KINDS targets are in order of their priority in
    * fixed-function texturing.
    */
   KIND(CUBE_MAP, TYPED(CUBE), GL_SAMPLER_CUBE_SHADOW),
   KIND(3D, TYPED(3D)),
   KIND(RECTANGLE, TYPED(2D_RECT), GL_SAMPLER_2D_RECT_SHADOW),
   KIND(2D, TYPED(2D), GL_SAMPLER_2D_SHADOW),
   KIND(1D, TYPED(1D), GL_SAMPLER_1D_SHADOW),
   KIND(1D_ARRAY, TYPED(1D_ARRAY), GL_SAMPLER_1D_ARRAY_SHADOW),
   KIND(2D_ARRAY, TYPED(2D_ARRAY), GL_SAMPLER_2D_ARRAY_SHADOW),
   KIND(CUBE_MAP_ARRAY, TYPED(CUBE_MAP_ARRAY),
        GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW),
   KIND(BUFFER, 0, TYPED(BUFFER)),
   KIND(2D_MULTISAMPLE, 0, TYPED(2D_MULTISAMPLE)),
   KIND(2D_MULTISAMPLE_ARRAY, 0, TYPED(2D_MULTISAMPLE_ARRAY)),
   KIND(EXTERNAL_OES, 0, GL_SAMPLER_EXTERNAL_OES),
#undef KIND
#undef TYPED
};

#define FIXED_FUNCTION_KINDS 5

static GLint
attachment_value(const struct gl_api *gl, GLenum attachment, GLenum name)
{
   GLint value = 0;
   gl->GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, name,
                                           &value);
   return value;
}

static GLint
level_value(const struct gl_api *gl, GLenum target, GLint level, GLenum name)
{
   GLint value = 0;
   if (gl->has_level_queries)
      gl->GetTexLevelParameteriv(target == GL_TEXTURE_CUBE_MAP
                                    ? GL_TEXTURE_CUBE_MAP_POSITIVE_X
                                    : target,
                                 level, name, &value);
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

static const GLenum image_properties[] = {GL_TEXTURE_INTERNAL_FORMAT,
                                          GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT};

static bool
has_texture_kind(const struct gl_api *gl, const struct texture_kind *kind)
{
   GLint bound = -1;
   gl->GetIntegerv(kind->binding, &bound);
   return bound != -1;
}

/* Makes a texture unit active on which the program has nothing bound. Returns
 * false if there is none.
 */
static bool
activate_free_unit(const struct gl_api *gl)
{
   for (GLint unit = gl_integer(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
        unit-- > 0;) {
      gl->ActiveTexture(GL_TEXTURE0 + unit);
      GLint bound = 0;
      for (unsigned i = 0; !bound && i < COUNT_OF(texture_kinds); i++)
         bound = gl_integer(gl, texture_kinds[i].binding);
      if (!bound)
         return true;
   }
   return false;
}

/* Reads a texture's format and size by binding it to the active unit, which
 * must be unused. Its target cannot be queried, so each is tried. Binding to a
 * wrong target normally fails, but in a no-error context Mesa binds the texture
 * to its real target instead. So all targets are unbound at the end.
 */
static void
read_by_binding(const struct gl_api *gl, GLuint name, GLint level,
                GLint *values)
{
   const struct texture_kind *kind = NULL;
   for (unsigned i = 0; !kind && i < COUNT_OF(texture_kinds); i++) {
      if (!has_texture_kind(gl, &texture_kinds[i]))
         continue;
      gl->BindTexture(texture_kinds[i].target, name);
      if (gl_integer(gl, texture_kinds[i].binding) == (GLint)name)
         kind = &texture_kinds[i];
   }
   for (unsigned i = 0; kind && i < COUNT_OF(image_properties); i++)
      values[i] = level_value(gl, kind->target, level, image_properties[i]);

   for (unsigned i = 0; i < COUNT_OF(texture_kinds); i++) {
      if (gl_integer(gl, texture_kinds[i].binding))
         gl->BindTexture(texture_kinds[i].target, 0);
   }
}

static struct image
read_attached_texture(const struct gl_api *gl, GLenum attachment, GLuint name)
{
   const GLint level =
      attachment_value(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
   GLint values[COUNT_OF(image_properties)] = {0};

   if (gl->has_direct_state) {
      for (unsigned i = 0; i < COUNT_OF(image_properties); i++)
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

/* Returns the sized format with these numbers of bits. It must be exact,
 * because a depth blit requires identical formats.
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
read_window(struct context *context, struct draw_state *state)
{
   struct window_size *known = &context->window_size;
   if (known->drawable != context->binding.draw.id ||
       memcmp(known->viewport, state->record.viewport,
              sizeof(known->viewport)) != 0) {
      *known = (struct window_size){.drawable = context->binding.draw.id};
      memcpy(known->viewport, state->record.viewport, sizeof(known->viewport));
      if (known->drawable)
         context->system->surface_size(&context->binding, &known->width,
                                       &known->height);
   }
   if (!known->drawable)
      return;

   state->colors[0] = state->depth_stencil =
      (struct image){0, known->width, known->height};
   state->colors[0].format = read_window_format(&context->gl);
   state->depth_stencil.format =
      read_depth_stencil_format(&context->gl, GL_DEPTH, GL_STENCIL);
}

static void
read_framebuffer(const struct context *context, struct draw_state *state)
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
         state->colors[i] = read_attachment(context, attachment);
   }
   state->depth_stencil = read_attachment(context, GL_DEPTH_ATTACHMENT);
   state->depth_stencil.format =
      read_depth_stencil_format(gl, GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT);
}

/* Returns the attachment whose size and format represent the whole framebuffer:
 * the first color buffer, or else the depth and stencil buffer.
 */
static const struct image *
main_image(const struct draw_state *state)
{
   for (unsigned i = 0; i < MAX_COLOR_BUFFERS; i++) {
      if (state->colors[i].format)
         return &state->colors[i];
   }
   return &state->depth_stencil;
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

/* Adds the textures of a sampler uniform with "count" elements. For an array,
 * "name" is that of its first element, in a buffer with room for a longer
 * index.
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

      /* Two elements, because a bindless sampler returns a 64-bit handle. */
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

      for (unsigned kind = 0; state && kind < COUNT_OF(texture_kinds); kind++) {
         for (unsigned j = 0; j < COUNT_OF(texture_kinds[kind].samplers); j++) {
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

/* GL's queries describe only a shader program's latest link. But the shaders of
 * an earlier link keep running if the latest one failed or was done in another
 * context, so take those into account too.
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
   if (context->framebuffer) {
      bindings_lock(context);
      read_framebuffer(context, state);
      bindings_unlock(context);
   } else {
      read_window(context, state);
   }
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
   out->width = level_value(gl, target, 0, GL_TEXTURE_WIDTH);
   out->height = level_value(gl, target, 0, GL_TEXTURE_HEIGHT);
   out->depth = level_value(gl, target, 0, GL_TEXTURE_DEPTH);
   if (out->width)
      gl_enum_name(level_value(gl, target, 0, GL_TEXTURE_INTERNAL_FORMAT),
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
