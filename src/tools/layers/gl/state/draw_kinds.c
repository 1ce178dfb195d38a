/* SPDX-License-Identifier: MIT */

#include "draw_kinds.h"

#include <math.h>

#include "capture/draw_size.h"
#include "draw_state.h"
#include "experiments.h"
#include "capture/hash.h"

/* To bound its memory, the layer forgets all kinds of draw (groups of draws
 * with similar state) when it has this many.
 */
#define MAX_KINDS 12288

/* The layer reads the full GL state once for each group of similar draws, for
 * the report. That would be slow in a program whose draws are all different. So
 * after STATE_ALLOWANCE such reads, it allows only one more for every
 * DRAWS_PER_STATE draws.
 */
#define STATE_ALLOWANCE 2048
#define DRAWS_PER_STATE 32

/*
 * An experiment repeats a draw in several variants, to find out why it is slow.
 * The first BLIND_EXPERIMENTS groups of similar draws get one as soon as they
 * are seen, before their cost is known. Any further experiment needs a draw
 * that was costly in two frames, and that differs in time, vertices or
 * fragments from the draws already tried in its group.
 */
#define BLIND_EXPERIMENTS 128

/* A draw is costly enough for an experiment (timed repeats that show why it is
 * slow) if it takes at least this fraction of the time of the slowest draw in
 * this frame and the previous one.
 */
#define COSTLY_SHARE 0.05

/* A group of similar draws may have FIRST_TRIES experiments (timed repeats of a
 * draw), plus one for every FRAMES_PER_TRY frames.
 */
#define FIRST_TRIES    8
#define FRAMES_PER_TRY 128

/* The experiments on one kind of draw, which is a group of similar draws. An
 * experiment repeats a draw in several variants, to find out why it is slow.
 */
struct tries {
   unsigned count;
   /* The GPU has not yet delivered the measurement of the latest experiment's
    * draw. No further experiment starts until it has.
    */
   bool is_unread;

   /* The time and the vertex and fragment counts of the draws in the latest
    * experiments. A draw that is close to one of these needs no new experiment.
    */
   struct draw_size sizes[FIRST_TRIES];

   /* Draws of one kind tend to come in the same order in every frame, so a draw
    * can be found again by its position among them. draw_count is the number of
    * draws of this kind so far in the frame numbered "frame".
    */
   uint64_t frame;
   uint32_t draw_count;

   /* The candidates for the next experiment: the slowest costly draw that is
    * not close to any of "sizes", in each of the last two frames that had one.
    * "place" is its position among that frame's draws of this kind. If the two
    * are alike, is_due is set, and the next draw at that place gets an
    * experiment.
    */
   struct unmatched_row {
      uint64_t frame;
      uint32_t place;
      struct draw_size size;
   } unmatched, earlier_unmatched;
   bool is_due;
};

/* What the layer keeps for a group of similar draws. */
struct kind {
   uint32_t state;
   struct sample_trust sample_trust;
   /* The history of this group's experiments (timed repeats of a draw). It has
    * one element with crocus-perf's --explain option, else none.
    */
   struct tries tries[];
};

/* A context's kinds of draw. A kind is a group of draws with similar state. */
struct draw_kinds {
   struct id_map by_key;

   /* A measurement's sample::tag points to its draw's struct kind, but all of
    * those are freed when there are too many. This is the serial number of the
    * last measurement begun before that happened. The tags of it and of earlier
    * ones must not be used.
    */
   uint64_t forgotten_serial;

   /* The kind that was looked up last, and its key. The next draw often has the
    * same.
    */
   struct kind *last_kind;
   uint64_t last_key;

   uint32_t state_count;
   uint64_t draw_count;
   unsigned blind_experiments;

   /* The indices of these metrics in spool_session::metrics, or -1 for one that
    * is not measured.
    */
   int time_metric, vertices_metric, fragments_metric;

   /* costliest_ns[0] is the time of the slowest draw so far in the frame
    * numbered "frame", and costliest_ns[1] that of the measured frame before
    * it. A draw that is much quicker than either is not worth repeating for
    * --explain.
    */
   uint64_t frame;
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

static bool
is_costly(struct draw_kinds *kinds, uint64_t frame, double cost_ns)
{
   if (frame != kinds->frame) {
      kinds->frame = frame;
      kinds->costliest_ns[1] = kinds->costliest_ns[0];
      kinds->costliest_ns[0] = 0;
   }
   if (cost_ns > kinds->costliest_ns[0])
      kinds->costliest_ns[0] = cost_ns;
   return cost_ns >= COSTLY_SHARE * kinds->costliest_ns[0] &&
          cost_ns >= COSTLY_SHARE * kinds->costliest_ns[1];
}

static bool
was_tried(const struct context *context, const struct tries *tries,
          const struct draw_size *size)
{
   for (unsigned i = 0; i < tries->count && i < FIRST_TRIES; i++) {
      if (draw_sizes_are_near(&tries->sizes[i], size, context->gl.is_software))
         return true;
   }
   return false;
}

static double
value_of(const double *values, int metric)
{
   return metric < 0 ? NAN : values[metric];
}

static void
note_cost(struct row_queue *queue, const struct sample *sample,
          const double *values)
{
   const struct context *context = (struct context *)queue;
   struct draw_kinds *kinds = context->draw_kinds;
   struct kind *kind = kind_of(kinds, sample);
   if (!kind)
      return;

   struct tries *tries = kind->tries;
   const struct draw_size size = {
      value_of(values, kinds->time_metric),
      value_of(values, kinds->vertices_metric),
      value_of(values, kinds->fragments_metric),
   };
   if (sample->experiment_ns) {
      struct draw_size *tried = &tries->sizes[tries->count++ % FIRST_TRIES];
      *tried = size;
      if (!isnan(sample->experiment_ns))
         tried->time_ns = sample->experiment_ns;
      tries->is_unread = tries->is_due = false;
   }

   /* Ignore a draw that compiled shaders, since its time is not typical. */
   const struct unmatched_row row = {sample->row.frame, sample->place_in_kind,
                                     size};
   if (!is_costly(kinds, row.frame, size.time_ns) || sample->row.compile_ns ||
       was_tried(context, tries, &size))
      return;

   /* A draw is repeated for --explain only if it was slow in two frames. A
    * program that never swaps has only one, so treat each of its draws as if it
    * were in a new frame.
    */
   if (row.frame != tries->unmatched.frame || !context->session->frames_ended)
      tries->earlier_unmatched = tries->unmatched;
   else if (size.time_ns <= tries->unmatched.size.time_ns)
      return;
   tries->unmatched = row;

   /* Schedule timed repeats of this draw only if a recent frame had a similarly
    * slow one. A draw that was slowed by other work on the machine will not be
    * slow again.
    */
   const struct unmatched_row *earlier = &tries->earlier_unmatched;
   tries->is_due =
      earlier->size.time_ns > 0 &&
      row.frame - earlier->frame <= context->session->options.every + 1 &&
      draw_sizes_are_near(&earlier->size, &size, context->gl.is_software);
}

static int
find_metric(const struct spool_session *session, const char *symbol)
{
   for (uint32_t i = 0; i < session->metric_count; i++) {
      if (strcmp(session->metrics[i].symbol, symbol) == 0)
         return (int)i;
   }
   return -1;
}

void
draw_kinds_init(struct context *context)
{
   const struct spool_session *session = context->session;
   if (session->options.level != SPOOL_DRAW ||
       !(context->draw_kinds = calloc(1, sizeof(*context->draw_kinds))))
      return;

   if (session->options.explains) {
      context->draw_kinds->time_metric = find_metric(session, "gpu_time");
      context->draw_kinds->vertices_metric = find_metric(session, "vertices");
      context->draw_kinds->fragments_metric = find_metric(session, "fragments");
      context->rows.on_read = note_cost;
   }
}

void
draw_kinds_clear(struct context *context)
{
   if (context->draw_kinds)
      id_map_clear(&context->draw_kinds->by_key);
   free(context->draw_kinds);
}

static uint64_t
key_of(struct context *context)
{
   const struct open_work *current = &context->current;
   const bool uses_shaders = current->work.kind != WORK_PIXELS;
   struct {
      const char *call;
      uint64_t program_key, textures;
      uint32_t program, framebuffer, blends, size_class;
      GLint viewport[4];
   } key = {
      .call = current->work.call,
      .program_key = current->program->linked.key,
      .textures = uses_shaders ? context->textures_hash : 0,
      .program = current->program->name,
      .framebuffer = context->framebuffer,
      .blends = uses_shaders && known_blends(&context->known, &context->gl),
      .size_class = __builtin_clz(current->named_vertices | 1),
   };
   memcpy(key.viewport, known_viewport(&context->known, &context->gl),
          sizeof(key.viewport));
   return hash_bytes(0, &key, sizeof(key));
}

static struct kind *
find_kind(struct context *context, uint64_t key)
{
   struct draw_kinds *kinds = context->draw_kinds;
   struct kind *kind = id_map_find(&kinds->by_key, key);
   if (kind)
      return kind;

   if (id_map_count(&kinds->by_key) >= MAX_KINDS) {
      id_map_clear(&kinds->by_key);
      kinds->forgotten_serial = context->rows.begun_count;
   }
   return id_map_get(&kinds->by_key, key,
                     sizeof(*kind) + context->session->options.explains *
                                        sizeof(struct tries));
}

static bool
wants_experiment(struct context *context, struct tries *tries,
                 struct sample *sample)
{
   const uint64_t frame = context->frame.number;
   if (tries->frame != frame)
      tries->draw_count = 0;
   tries->frame = frame;
   sample->place_in_kind = tries->draw_count++;

   /* Skip a draw that may compile shaders. The experiment, which repeats the
    * draw beforehand, would do the compiling, which would then be missing from
    * the frame's times.
    */
   const struct open_work *current = &context->current;
   if (current->may_compile || current->work.kind == WORK_PIXELS ||
       tries->is_unread || tries->count >= FIRST_TRIES + frame / FRAMES_PER_TRY)
      return false;

   /* Wait for the draw that has the same position among its frame's similar
    * draws as the slow one had. In a program that never swaps, positions do not
    * repeat, so take the next draw.
    */
   if (tries->is_due)
      tries->is_unread = sample->place_in_kind == tries->unmatched.place ||
                         !context->session->frames_ended;
   else
      tries->is_unread =
         !tries->count &&
         context->draw_kinds->blind_experiments++ < BLIND_EXPERIMENTS;
   return tries->is_unread;
}

void
draw_kinds_visit(struct context *context, struct sample *sample)
{
   /* Skip a call that names its framebuffer, since the state of a framebuffer
    * that is not bound cannot be queried safely.
    */
   struct draw_kinds *kinds = context->draw_kinds;
   if (!kinds || context->current.work.framebuffer)
      return;

   const uint64_t key = key_of(context);
   if (!kinds->last_kind || key != kinds->last_key)
      kinds->last_kind = find_kind(context, key);
   kinds->last_key = key;
   struct kind *kind = kinds->last_kind;
   if (!kind)
      return;

   const bool is_allowed =
      kinds->state_count <
      STATE_ALLOWANCE + kinds->draw_count++ / DRAWS_PER_STATE;
   const bool experiments = context->session->options.explains &&
                            wants_experiment(context, kind->tries, sample);
   context->current.follows_closely &= !experiments;
   if (experiments || (!kind->state && is_allowed)) {
      const struct error_trap trap = context_begin_error_trap(context);
      struct draw_state state;
      draw_state_read(context, &state);
      if (!kind->state) {
         kind->state = ++kinds->state_count;
         draw_state_write(context, &state, kind->state);
         kind->sample_trust.is_possible =
            state.target.colors[0].format && !state.record.samples &&
            !state.shaders_write_memory && !state.has_failed_link;
      }
      context_end_error_trap(context, trap);

      if (experiments)
         experiment_begin(context, &state);
   }
   sample->row.state = kind->state;
   sample->tag = kind;
}
