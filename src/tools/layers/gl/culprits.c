/* SPDX-License-Identifier: MIT */

#include "culprits.h"

#include "capture/thread_time.h"
#include "objects.h"

#define MAX_COMPILES 16

struct culprit {
   struct timed_call call; /* the longest */
   uint64_t call_ns;
   uint64_t ns; /* with the other calls for the same program */
   const struct share_group *share_group;
};

static _Thread_local struct {
   struct culprit longest[SPOOL_ACTIVITY_COUNT];
   struct culprit compiles[MAX_COMPILES];
   unsigned compile_count;
   struct culprit *last_compile;
} thread;

static void
add_to(struct culprit *sum, const struct culprit *part)
{
   sum->ns += part->ns;
   if (part->call_ns > sum->call_ns) {
      sum->call.name = part->call.name;
      sum->call.number = part->call.number;
      sum->call_ns = part->call_ns;
   }
}

/* The entry for a program or shader. A new one displaces the least. */
static struct culprit *
compile_of(GLuint program, GLuint shader)
{
   const struct share_group *group = current_context->share_group;
   struct culprit *least = &thread.compiles[0];
   for (unsigned i = 0; i < thread.compile_count; i++) {
      struct culprit *entry = &thread.compiles[i];
      if (entry->call.program == program && entry->call.shader == shader &&
          entry->share_group == group)
         return entry;
      least = entry->ns < least->ns ? entry : least;
   }

   if (thread.compile_count < MAX_COMPILES)
      least = &thread.compiles[thread.compile_count++];
   *least = (struct culprit){
      .call = {.name = "", .program = program, .shader = shader},
      .share_group = group,
   };
   return least;
}

static void
keep_if_longest(const struct timed_call *call, uint64_t ns)
{
   if (ns > thread.longest[call->activity].ns)
      thread.longest[call->activity] =
         (struct culprit){.call = *call, .ns = ns};
}

void
culprits_extend(const struct timed_call *call, uint64_t charged_ns,
                uint64_t more_ns)
{
   thread_time_sums()->ns[call->activity] += more_ns;
   keep_if_longest(call, charged_ns + more_ns);
}

void
culprits_charge(const struct timed_call *call, uint64_t ns)
{
   struct spool_times *sums = thread_time_sums();
   sums->ns[call->activity] += ns;
   sums->calls[call->activity]++;
   if (call->activity == SPOOL_IN_UPLOAD)
      sums->upload_B += call->size_B;
   if (call->activity == SPOOL_IN_READBACK)
      sums->readback_B += call->size_B;

   if (call->activity != SPOOL_IN_COMPILE) {
      keep_if_longest(call, ns);
      return;
   }

   /* A question about the result waits for the compile that came before it. */
   const bool is_question =
      !call->program && !call->shader && strncmp(call->name, "glGet", 5) == 0;
   if (!is_question || !thread.last_compile)
      thread.last_compile = compile_of(call->program, call->shader);
   add_to(thread.last_compile,
          &(struct culprit){.call = *call, .call_ns = ns, .ns = ns});
}

void
culprits_link(GLuint program, const GLuint *shaders, unsigned count)
{
   struct culprit total = {0};
   for (unsigned i = 0; i < thread.compile_count; i++) {
      struct culprit *entry = &thread.compiles[i];
      for (unsigned j = 0; j < count; j++) {
         if (entry->call.shader == shaders[j]) {
            add_to(&total, entry);
            entry->ns = entry->call_ns = 0;
         }
      }
   }
   thread.last_compile = compile_of(program, 0);
   add_to(thread.last_compile, &total);
}

/* A label often comes after the link, so it is read as late as this. */
static const struct object *
program_of(struct context *context, const struct culprit *culprit)
{
   const GLuint name = culprit->call.program;
   if (!name || culprit->share_group != context->share_group)
      return NULL;
   return context_is_idle(context) && context->gl.IsProgram(name)
             ? objects_program(context, name)
             : objects_remembered_program(context, name);
}

static void
attach_culprit(struct context *context, struct sample *frame_row,
               enum spool_activity activity, const struct culprit *culprit)
{
   const struct timed_call *call = &culprit->call;
   const struct object *program = program_of(context, culprit);

   const struct spool_culprit record = {
      .frame = frame_row->row.frame,
      .ns = culprit->ns,
      .size_B = call->size_B,
      .program_key = program ? program->key : 0,
      .call_number = call->number,
      .activity = activity,
      .program = objects_shown_name(context, GL_PROGRAM, call->program),
      .shader = objects_shown_name(context, GL_PROGRAM, call->shader),
   };
   row_queue_attach(
      &context->rows, frame_row,
      &(struct record_parts){
         .type = SPOOL_CULPRIT,
         .fixed = &record,
         .fixed_B = sizeof(record),
         .texts = {call->name, text_chars(program ? program->label : NULL)},
      });
}

void
culprits_attach(struct context *context, struct sample *frame_row)
{
   struct spool_times *sums = thread_time_sums();
   sums->frame = frame_row->row.frame;
   row_queue_attach(&context->rows, frame_row,
                    &(struct record_parts){.type = SPOOL_TIMES,
                                           .fixed = sums,
                                           .fixed_B = sizeof(*sums)});

   for (unsigned i = 0; i < thread.compile_count; i++) {
      if (thread.compiles[i].ns > thread.longest[SPOOL_IN_COMPILE].ns)
         thread.longest[SPOOL_IN_COMPILE] = thread.compiles[i];
   }
   for (unsigned activity = 0; activity < SPOOL_ACTIVITY_COUNT; activity++) {
      if (thread.longest[activity].ns)
         attach_culprit(context, frame_row, activity,
                        &thread.longest[activity]);
   }
}

void
culprits_restart(void)
{
   thread_time_restart();
   for (unsigned activity = 0; activity < SPOOL_ACTIVITY_COUNT; activity++)
      thread.longest[activity].ns = 0;
   thread.compile_count = 0;
   thread.last_compile = NULL;
}
