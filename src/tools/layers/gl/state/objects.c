/* SPDX-License-Identifier: MIT */

#include "objects.h"

#include "capture/hash.h"
#include "trace.h"

/* The layer writes each shader program's sources to the output file. It
 * remembers the hashes of up to this many sets of sources that it has written,
 * so that it need not write them again if they are linked again.
 */
#define REMEMBERED_KEYS 1024

static _Atomic uint64_t generation = 1;

void
objects_changed(void)
{
   generation++;
}

void
objects_clear(struct context *context)
{
   for (unsigned i = 0; i < CACHED_OBJECTS; i++) {
      text_replace(&context->programs[i].label, NULL);
      text_replace(&context->framebuffers[i].label, NULL);
   }
   id_map_clear(&context->framebuffer_names);
}

static struct id_map *
names_of(struct context *context, GLenum type)
{
   if (type == GL_FRAMEBUFFER)
      return &context->framebuffer_names;
   return type == GL_PROGRAM ? &context->share_group->program_names
                             : &context->share_group->texture_names;
}

void
objects_created(struct context *context, GLenum type, GLsizei count,
                const GLuint *names)
{
   static struct trace_list programs = {.name = TRACE_LIST_PROGRAMS};
   static struct trace_list framebuffers = {.name = TRACE_LIST_FRAMEBUFFERS};
   static struct trace_list textures = {.name = TRACE_LIST_TEXTURES};
   if (context && type == GL_PROGRAM && *names) {
      /* Forget any deleted shader program that had the same name. */
      pthread_mutex_lock(&context->share_group->lock);
      id_map_remove(&context->share_group->programs, *names);
      pthread_mutex_unlock(&context->share_group->lock);
      objects_changed();
   }
   if (!context || !context->session->options.is_replay)
      return;

   struct trace_list *list = type == GL_PROGRAM       ? &programs
                             : type == GL_FRAMEBUFFER ? &framebuffers
                                                      : &textures;
   for (GLsizei i = 0; names && i < count; i++) {
      const uint64_t in_trace = trace_list_next(list);
      uint32_t *entry =
         id_map_get(names_of(context, type), names[i], sizeof(*entry));
      if (entry)
         *entry = in_trace <= UINT32_MAX ? in_trace : names[i];
   }
   objects_changed();
}

uint32_t
objects_shown_name(struct context *context, GLenum type, GLuint name)
{
   const uint32_t *entry =
      name ? id_map_find(names_of(context, type), name) : NULL;
   return entry ? *entry : name;
}

void
objects_read_label(const struct gl_api *gl, GLenum type, GLuint name,
                   char *label, size_t size_B)
{
   label[0] = '\0';
   if (gl->has_debug && name)
      gl->GetObjectLabel(type, name, size_B, NULL, label);
}

static bool
is_cached(const struct object *object, GLuint name)
{
   return object->name == name && object->generation == generation;
}

static void
refresh(struct context *context, struct object *object, GLenum type,
        GLuint name)
{
   object->generation = generation;
   object->name = name;
   object->shown_name = objects_shown_name(context, type, name);

   /* Check that the framebuffer still exists, because another context may have
    * deleted it while it is bound here.
    */
   char label[SPOOL_MAX_TEXT_B] = "";
   if (type == GL_PROGRAM ||
       (name && context->gl.has_debug && context->gl.IsFramebuffer(name)))
      objects_read_label(&context->gl, type, name, label, sizeof(label));
   if (strcmp(label, text_chars(object->label)) != 0)
      text_replace(&object->label, text_new(label));
}

struct executable
objects_executable(const struct context *context, GLuint program)
{
   struct share_group *group = context->share_group;
   pthread_mutex_lock(&group->lock);
   const struct executable *known = id_map_find(&group->programs, program);
   const struct executable linked = known ? *known : (struct executable){0};
   pthread_mutex_unlock(&group->lock);
   return linked;
}

void
objects_note_writes(const struct context *context, GLuint program)
{
   struct share_group *group = context->share_group;
   pthread_mutex_lock(&group->lock);
   struct executable *known = id_map_find(&group->programs, program);
   if (known)
      known->once_wrote = true;
   pthread_mutex_unlock(&group->lock);
}

void
objects_set_shader_key(const struct context *context, GLuint shader,
                       uint64_t key)
{
   struct share_group *group = context->share_group;
   pthread_mutex_lock(&group->lock);
   struct executable *known =
      id_map_get(&group->programs, shader, sizeof(*known));
   if (known)
      known->key = key;
   pthread_mutex_unlock(&group->lock);
}

static struct object *
find_program(struct context *context, GLuint name)
{
   struct object *object = &context->programs[name % CACHED_OBJECTS];
   if (!is_cached(object, name)) {
      refresh(context, object, GL_PROGRAM, name);
      object->linked = objects_executable(context, name);
   }
   return object;
}

/* Fills in "record", which describes the slow GL call "call" in the report,
 * with the names of the shader program and shader that the call worked on.
 * Returns the shader program's debug label, or "". The label is read now, and
 * not at the time of the call, because programs often set it after linking. If
 * the shader program has since been deleted, the label is taken from the
 * layer's cache if it is still there.
 */
const char *
objects_name_culprit(struct row_queue *queue, const struct timed_call *call,
                     struct spool_culprit *record)
{
   struct context *context = (struct context *)queue;
   const GLuint name = call->program;
   record->program = objects_shown_name(context, GL_PROGRAM, name);
   record->shader = objects_shown_name(context, GL_PROGRAM, call->shader);
   if (!name || call->name_space != context->share_group)
      return "";

   const struct object *program =
      context_is_idle(context) && context->gl.IsProgram(name)
         ? find_program(context, name)
         : &context->programs[name % CACHED_OBJECTS];
   if (program->name != name)
      return "";
   record->program_key = program->linked.key;
   return text_chars(program->label);
}

struct object *
objects_bound_framebuffer(struct context *context, GLuint name)
{
   struct object *object = &context->framebuffers[name % CACHED_OBJECTS];
   if (!is_cached(object, name))
      refresh(context, object, GL_FRAMEBUFFER, name);
   return object;
}

static GLuint
current_program_name(struct context *context, enum work_kind kind)
{
   const struct gl_api *gl = &context->gl;
   if (kind == WORK_PIXELS || !gl->has_programs)
      return 0;

   GLint program = (GLint)known_program(&context->known, gl);
   const GLuint pipeline = !program && gl->has_pipelines
                              ? gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING)
                              : 0;
   if (!pipeline)
      return program;

   const bool is_compute = kind == WORK_DISPATCH && gl->has_compute;
   gl->GetProgramPipelineiv(
      pipeline, is_compute ? GL_COMPUTE_SHADER : GL_FRAGMENT_SHADER, &program);
   if (!program && !is_compute)
      gl->GetProgramPipelineiv(pipeline, GL_VERTEX_SHADER, &program);
   return program;
}

struct object *
objects_current_program(struct context *context, enum work_kind kind)
{
   return find_program(context, current_program_name(context, kind));
}

bool
objects_first_draw(struct context *context, struct object *program)
{
   if (program->linked.has_drawn)
      return false;
   program->linked.has_drawn = true;

   struct share_group *group = context->share_group;
   pthread_mutex_lock(&group->lock);
   struct executable *linked =
      id_map_get(&group->programs, program->name, sizeof(*linked));
   const bool is_first = linked && !linked->has_drawn;
   if (linked)
      linked->has_drawn = true;
   pthread_mutex_unlock(&group->lock);
   return is_first;
}

static const char *
stage_name(GLenum stage)
{
   switch (stage) {
   case GL_VERTEX_SHADER:
      return "vertex";
   case GL_TESS_CONTROL_SHADER:
      return "tessellation control";
   case GL_TESS_EVALUATION_SHADER:
      return "tessellation evaluation";
   case GL_GEOMETRY_SHADER:
      return "geometry";
   case GL_FRAGMENT_SHADER:
      return "fragment";
   case GL_COMPUTE_SHADER:
      return "compute";
   case GL_TASK_SHADER_NV:
      return "task";
   case GL_MESH_SHADER_NV:
      return "mesh";
   default:
      return "unknown";
   }
}

static void
write_source(struct writer *writer, uint64_t key,
             const struct shader_source *source)
{
   for (size_t at_B = 0; source->stage && at_B < source->size_B;
        at_B += SPOOL_MAX_PIECE_B) {
      const size_t left_B = source->size_B - at_B;
      writer_append(
         writer,
         &(struct record_parts){
            .type = SPOOL_SOURCE,
            .fixed = &(struct spool_source){key, at_B},
            .fixed_B = sizeof(struct spool_source),
            .array = source->text + at_B,
            .array_B = left_B < SPOOL_MAX_PIECE_B ? left_B : SPOOL_MAX_PIECE_B,
            .texts = {stage_name(source->stage)},
         });
   }
}

/* Returns true if a fragment shader with this source text certainly neither
 * discards fragments nor changes their depth, stencil reference or sample mask.
 * It returns false for a text with an #include, because the included code could
 * do any of those.
 */
static bool
text_keeps_fragments(const char *text, size_t size_B)
{
   static const char *const words[] = {
      "discard",           "demote",  "gl_FragDepth", "gl_SampleMask",
      "gl_FragStencilRef", "include",
   };
   for (size_t i = 0; i < sizeof(words) / sizeof(words[0]); i++) {
      if (memmem(text, size_B, words[i], strlen(words[i])))
         return false;
   }
   return true;
}

static bool
keeps_fragments(const struct shader_source *sources, unsigned count)
{
   bool has_shader = false;
   for (unsigned i = 0; i < count; i++) {
      if (sources[i].stage != GL_FRAGMENT_SHADER)
         continue;
      if (!sources[i].size_B ||
          !text_keeps_fragments(sources[i].text, sources[i].size_B))
         return false;
      has_shader = true;
   }
   return has_shader;
}

static bool
makes_vertices(const struct shader_source *sources, unsigned count)
{
   for (unsigned i = 0; i < count; i++) {
      if (sources[i].stage == GL_TESS_EVALUATION_SHADER ||
          sources[i].stage == GL_GEOMETRY_SHADER)
         return true;
   }
   return false;
}

uint64_t
objects_linked(struct context *context, GLuint program,
               const struct shader_source *sources, unsigned count)
{
   /* Add the hashes up, so that the shader program's hash does not depend on
    * the order in which GL lists the attached shaders.
    */
   uint64_t key = 0;
   for (unsigned i = 0; i < count; i++)
      key += hash_bytes(sources[i].stage, sources[i].text, sources[i].size_B);
   key += !key;
   struct executable fresh = {
      .key = key,
      .keeps_fragments = keeps_fragments(sources, count),
      .makes_vertices = makes_vertices(sources, count),
   };

   struct share_group *group = context->share_group;
   pthread_mutex_lock(&group->lock);
   struct executable *linked =
      id_map_get(&group->programs, program, sizeof(*linked));
   if (linked) {
      fresh.once_wrote = linked->once_wrote;
      *linked = fresh;
   }
   pthread_mutex_unlock(&group->lock);
   objects_changed();

   const struct spool_program record = {
      .key = key,
      .program = objects_shown_name(context, GL_PROGRAM, program),
   };
   writer_append(&context->rows.writer, RECORD(SPOOL_PROGRAM, &record));

   static _Atomic uint64_t written[REMEMBERED_KEYS];
   if (atomic_exchange(&written[key % REMEMBERED_KEYS], key) != key) {
      for (unsigned i = 0; i < count; i++)
         write_source(&context->rows.writer, key, &sources[i]);
   }
   return key;
}
