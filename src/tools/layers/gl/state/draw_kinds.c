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
 * With crocus-perf's --explain option, the layer runs "experiments": it repeats
 * a draw in several variants to find out why it is slow. Draws with similar
 * state form a group, and the first BLIND_EXPERIMENTS groups get an experiment
 * as soon as they are seen, before their cost is known. Any further experiment
 * needs a draw that was slow in two frames, and whose time, vertex count or
 * fragment count differs from those of the group's earlier experiments.
 */
#define BLIND_EXPERIMENTS 128

/* A draw is costly enough for an experiment (timed repeats that show why it is
 * slow) if it takes at least this fraction of the time of the slowest draw in
 * this frame and the previous one.
 */
#define COSTLY_SHARE 0.05

/* With --explain, the layer repeats some draws to find out why they are slow.
 * Within one group of similar draws, it does that for at most FIRST_TRIES
 * draws, plus one for every FRAMES_PER_TRY frames that the program has run.
 */
#define FIRST_TRIES    8
#define FRAMES_PER_TRY 128

/* The experiments on one kind of draw, which is a group of similar draws. An
 * experiment repeats a draw in several variants, to find out why it is slow.
 */
struct tries {
   unsigned count;
   /* A draw of this group has been repeated to find out why it is slow, and the
    * layer has not yet read that draw's results from the GPU. No other draw of
    * the group is repeated until it has.
    */
   bool is_unread;

   /* The GPU time, vertex count and fragment count of the latest draws of this
    * group that were repeated to find out why they are slow. A draw with nearly
    * the same three values as one of these is not repeated.
    */
   struct draw_size sizes[FIRST_TRIES];

   /* The draws of one group of similar draws tend to come in the same order in
    * every frame, so a slow draw can be found again in a later frame by its
    * position in that order. draw_count is the number of the group's draws so
    * far in the frame numbered "frame".
    */
   uint64_t frame;
   uint32_t draw_count;

   /* These choose the next draw to be repeated in order to find out why it is
    * slow. "unmatched" is the group's slowest draw that is worth repeating and
    * resembles none in "sizes", in the latest frame that had such a draw.
    * earlier_unmatched is the same for the previous such frame. "place" is a
    * draw's position among its frame's draws of this group. If the two draws
    * are alike, is_due is set, and the next draw at unmatched.place is
    * repeated.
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

/* All the groups of draws with similar GL state (struct kind) that the layer
 * has seen in one context.
 */
struct draw_kinds {
   struct id_map by_key;

   /* Each draw's measurement points, through sample::tag, to the struct kind of
    * its group of similar draws. All those structs are freed when there are
    * MAX_KINDS of them. This is the sample::serial of the last measurement
    * begun before that happened, so a measurement with this or a lower serial
    * has a dangling tag.
    */
   uint64_t forgotten_serial;

   /* The group of similar draws that was last looked up in by_key, and its key.
    * Consecutive draws are often in the same group, so this saves a lookup.
    */
   struct kind *last_kind;
   uint64_t last_key;

   uint32_t state_count;
   uint64_t draw_count;
   unsigned blind_experiments;

   /* The indices of the GPU time, the vertex count and the fragment count in
    * spool_session::metrics, and so in each measurement's values. An index is
    * -1 if that metric is not measured.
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

   /* A draw is chosen to be repeated, to find out why it is slow, only if it
    * was slow in two frames. So remember the slowest candidate of this frame
    * and of the previous one. A program that never swaps has only one frame, so
    * treat each of its draws as if it were in a new frame.
    */
   if (row.frame != tries->unmatched.frame || !context->session->frames_ended)
      tries->earlier_unmatched = tries->unmatched;
   else if (size.time_ns <= tries->unmatched.size.time_ns)
      return;
   tries->unmatched = row;

   /* Mark this draw as due to be repeated, to find out why it is slow, only if
    * a recent frame had a draw of similar size and time. Otherwise it may just
    * have been slowed by other work on the machine.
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

   /* Do not start an experiment (timed repeats of the draw) on a draw that may
    * compile shaders. The repeats run before the real draw, so the compile
    * would happen in them, and would be missing from the frame's times.
    */
   const struct open_work *current = &context->current;
   if (current->may_compile || current->work.kind == WORK_PIXELS ||
       tries->is_unread || tries->count >= FIRST_TRIES + frame / FRAMES_PER_TRY)
      return false;

   /* If an earlier frame had a slow draw that is due to be repeated (is_due),
    * choose the draw at the same position among this frame's similar draws. A
    * program that never swaps does not reach a position twice, so choose its
    * next draw. If none is due, choose only the first draw of a new group, for
    * a limited number of groups.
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
   /* Skip a call that takes its framebuffer as an argument, such as
    * glBlitNamedFramebuffer(). That framebuffer need not be bound, and the
    * state of an unbound framebuffer cannot be queried safely.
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
