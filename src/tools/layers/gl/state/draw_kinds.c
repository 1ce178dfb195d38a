/* SPDX-License-Identifier: MIT */

#include "draw_kinds.h"

#include <math.h>

#include "draw_state.h"
#include "experiments.h"
#include "hash.h"

/* With so many kinds, the table starts afresh. */
#define MAX_KINDS 12288

/* A program whose draws never look alike gets a state for this share of them,
 * once the first allowance is used up.
 */
#define STATE_ALLOWANCE 2048
#define DRAWS_PER_STATE 32

/* So many kinds are tried when they are first seen. Any kind is tried, or tried
 * again, when a row shows that it is costly, and costs much more than was
 * known.
 */
#define BLIND_EXPERIMENTS 128
#define COSTLY_SHARE      0.05 /* of the costliest row in this frame or the last */
#define GROWTH_FOR_RETRY  3.0

struct kind {
   uint32_t state;
   float tried_at_ns; /* its cost when its last experiment was called for */
   bool was_tried;
   bool is_due;
   struct sample_trust sample_trust;
};

struct draw_kinds {
   struct id_map by_looks;
   uint64_t forgotten_serial; /* the last sample of an earlier table */
   uint32_t state_count;
   uint64_t draw_count;
   unsigned blind_experiments;

   int time_metric;
   uint64_t frame; /* of the last row that was read */
   double costliest_ns[2];
};

static struct kind *
kind_of(const struct draw_kinds *kinds, const struct sample *sample)
{
   return sample->serial > kinds->forgotten_serial ? sample->tag : NULL;
}

struct sample_trust *
draw_kinds_sample_trust(struct context *context, const struct sample *sample)
{
   struct kind *kind =
      sample->tag ? kind_of(context->draw_kinds, sample) : NULL;
   return kind ? &kind->sample_trust : NULL;
}

static void
note_cost(struct row_queue *queue, const struct sample *sample,
          const double *values)
{
   struct draw_kinds *kinds = ((struct context *)queue)->draw_kinds;
   const double cost_ns = values[kinds->time_metric];
   struct kind *kind = kind_of(kinds, sample);
   if (!kind || isnan(cost_ns))
      return;

   if (sample->row.frame != kinds->frame) {
      kinds->frame = sample->row.frame;
      kinds->costliest_ns[1] = kinds->costliest_ns[0];
      kinds->costliest_ns[0] = 0;
   }
   if (cost_ns > kinds->costliest_ns[0])
      kinds->costliest_ns[0] = cost_ns;

   if (cost_ns >= COSTLY_SHARE * kinds->costliest_ns[0] &&
       cost_ns >= COSTLY_SHARE * kinds->costliest_ns[1] &&
       cost_ns > GROWTH_FOR_RETRY * kind->tried_at_ns) {
      kind->tried_at_ns = (float)cost_ns;
      kind->is_due = true;
   }
}

void
draw_kinds_init(struct context *context)
{
   const struct spool_session *session = context->session;
   if (session->options.level != SPOOL_DRAW ||
       !(context->draw_kinds = calloc(1, sizeof(*context->draw_kinds))))
      return;

   for (uint32_t i = 0; session->options.explains && i < session->metric_count;
        i++) {
      if (strcmp(session->metrics[i].symbol, "gpu_time") == 0) {
         context->draw_kinds->time_metric = i;
         context->rows.on_read = note_cost;
      }
   }
}

void
draw_kinds_clear(struct context *context)
{
   if (context->draw_kinds)
      id_map_clear(&context->draw_kinds->by_looks);
   free(context->draw_kinds);
}

static uint64_t
key_of(const struct context *context)
{
   const struct open_work *current = &context->current;
   const bool uses_shaders = current->work.kind != WORK_PIXELS;
   struct {
      const char *call;
      uint64_t program_key, textures;
      uint32_t program, framebuffer, blends, size_class;
      GLint viewport[4];
   } looks = {
      .call = current->work.call,
      .program_key = current->program->linked.key,
      .textures = uses_shaders ? context->textures_hash : 0,
      .program = current->program->name,
      .framebuffer = context->framebuffer,
      .blends = uses_shaders && context->gl.IsEnabled(GL_BLEND),
      .size_class = __builtin_clz(current->named_vertices | 1),
   };
   context->gl.GetIntegerv(GL_VIEWPORT, looks.viewport);
   return hash_bytes(0, &looks, sizeof(looks));
}

static struct kind *
find_kind(struct context *context, uint64_t key)
{
   struct draw_kinds *kinds = context->draw_kinds;
   struct kind *kind = id_map_find(&kinds->by_looks, key);
   if (kind)
      return kind;

   if (id_map_count(&kinds->by_looks) >= MAX_KINDS) {
      id_map_clear(&kinds->by_looks);
      kinds->forgotten_serial = context->rows.begun_count;
   }
   return id_map_get(&kinds->by_looks, key, sizeof(*kind));
}

static bool
wants_experiment(struct context *context, struct kind *kind)
{
   /* A trial would do the compiling, and hide it from the frame's times. */
   const struct open_work *current = &context->current;
   if (!context->session->options.explains || current->may_compile ||
       current->work.kind == WORK_PIXELS)
      return false;

   struct draw_kinds *kinds = context->draw_kinds;
   if (!kind->is_due &&
       (kind->was_tried || kinds->blind_experiments++ >= BLIND_EXPERIMENTS))
      return false;
   kind->is_due = false;
   kind->was_tried = true;
   return true;
}

void
draw_kinds_visit(struct context *context, struct sample *sample)
{
   /* The state of a framebuffer that is only named cannot be asked safely. */
   struct draw_kinds *kinds = context->draw_kinds;
   struct kind *kind = kinds && !context->current.work.framebuffer
                          ? find_kind(context, key_of(context))
                          : NULL;
   if (!kind)
      return;

   const bool is_allowed =
      kinds->state_count <
      STATE_ALLOWANCE + kinds->draw_count++ / DRAWS_PER_STATE;
   const bool experiments = wants_experiment(context, kind);
   context->current.follows_closely &= !experiments;
   if (experiments || (!kind->state && is_allowed)) {
      const struct error_trap trap = context_begin_error_trap(context);
      struct draw_state state;
      draw_state_read(context, &state);
      if (!kind->state) {
         kind->state = ++kinds->state_count;
         draw_state_write(context, &state, kind->state);
         kind->sample_trust.is_possible =
            state.colors[0].format && !state.record.samples &&
            !state.shaders_write_memory && !state.has_failed_link;
      }
      context_end_error_trap(context, trap);

      if (experiments)
         experiment_begin(context, &state);
   }
   sample->row.state = kind->state;
   sample->tag = kind;
}
