/* SPDX-License-Identifier: MIT */

#include "culprit.h"

#include <inttypes.h>

#include "common/format.h"

/* A shader program or render pass is blamed for a frame only if it has at least
 * this share of the GPU's time. */
#define LEAST_SHARE 0.1

/* When a frame is blamed on uploads, compiles or the like, the report names the
 * longest such call. If that call has at least this share of the time of all
 * such calls in the frame, the other calls are not mentioned. */
#define MOST_OF_IT 0.8

void
candidates_init(struct candidates *candidates)
{
   *candidates = (struct candidates){
      g_hash_table_new_full(NULL, NULL, NULL, g_free), g_ptr_array_new()};
}

void
candidates_clear(struct candidates *candidates)
{
   g_hash_table_unref(candidates->by_total);
   g_ptr_array_unref(candidates->in_frame);
}

struct candidate *
candidates_find(struct candidates *candidates, const struct totals *totals,
                const struct row *row)
{
   struct total *total = total_of(totals, row,
                                  row->level == SPOOL_PASS ? TOTAL_PASS
                                  : row->program > 0       ? TOTAL_PROGRAM
                                                           : TOTAL_DRAW);
   struct candidate *candidate =
      g_hash_table_lookup(candidates->by_total, total);
   if (!candidate) {
      candidate = g_new0(struct candidate, 1);
      g_hash_table_insert(candidates->by_total, total, candidate);
   }
   if (!candidate->row_count)
      g_ptr_array_add(candidates->in_frame, candidate);
   return candidate;
}

void
candidate_add_row(struct candidate *candidate, const struct row *row,
                  double gpu_ns, double work_ns)
{
   if (!candidate->row_count++ || gpu_ns > candidate->longest_ns) {
      candidate->longest_ns = gpu_ns;
      candidate->longest = *row;
   }
   candidate->gpu_ns += gpu_ns;
   candidate->work_ns += work_ns;
}

void
candidates_end_frame(struct candidates *candidates, bool is_usual)
{
   candidates->usual_serial += is_usual && candidates->in_frame->len;
   FOR_EACH(struct candidate, candidate, candidates->in_frame) {
      if (is_usual) {
         candidate->usual_ns = candidate->work_ns;
         candidate->usual_serial = candidates->usual_serial;
      }
      candidate->row_count = candidate->trivial_count = 0;
      candidate->gpu_ns = candidate->work_ns = 0;
   }
   g_ptr_array_set_size(candidates->in_frame, 0);
}

/* Returns the shader program, pass or set of draws with the most GPU work in
 * the current frame, or NULL. In an unusually slow frame (`is_hitch`), it
 * returns the one whose work grew most. */
static const struct candidate *
choose(const struct candidates *candidates, bool is_hitch)
{
   const struct candidate *chosen = NULL;
   double most_ns = 0;
   FOR_EACH(const struct candidate, candidate, candidates->in_frame) {
      const bool has_usual =
         is_hitch && candidate->usual_serial == candidates->usual_serial;
      const double blamed_ns =
         candidate->work_ns - (has_usual ? candidate->usual_ns : 0);
      if (blamed_ns > most_ns) {
         most_ns = blamed_ns;
         chosen = candidate;
      }
   }
   return chosen;
}

static void
append_object(GString *text, const char *kind, int64_t name, const char *label)
{
   g_string_append_printf(text, "%s %" PRId64, kind, name);
   if (label[0])
      g_string_append_printf(text, " \"%s\"", label);
}

static void
append_time_and_place(GString *text, const struct culprit *culprit)
{
   g_string_append_printf(text, ", %s",
                          format_value(culprit->time_ns, "ns").text);
   if (culprit->call_number != NONE)
      g_string_append_printf(text, ", at call %" PRId64, culprit->call_number);
}

static struct culprit
blame_candidate(GString *text, const struct candidate *candidate)
{
   const struct row *row = &candidate->longest;
   const bool is_draw = row->level == SPOOL_DRAW;
   const struct culprit culprit = {
      .call = row->call,
      .program = is_draw && row->program > 0 ? row->program : NONE,
      .label = is_draw ? row->label : row->framebuffer_label,
      .size_B = NAN,
      .time_ns = floor(candidate->gpu_ns),
      .call_number = row->call_number,
      .code_key = is_draw ? row->code_key : 0,
      .line = NONE,
      .thread = NONE,
   };

   if (candidate->row_count > 1)
      g_string_printf(text, "%" PRIu64 " %s", candidate->row_count,
                      is_draw ? "draws" : "passes");
   else
      g_string_assign(text, is_draw ? row->call : "the pass");

   if (!is_draw)
      append_object(text, " on framebuffer", row->framebuffer, culprit.label);
   else if (culprit.program != NONE)
      append_object(text, text_printf(" with %s", row->api->code_noun),
                    row->program, row->label);
   else if (candidate->row_count > 1)
      g_string_append_printf(text, " by %s", row->call);
   append_time_and_place(text, &culprit);
   return culprit;
}

/* Returns the frame's longest API call of one sort (`activity`), such as an
 * upload, and describes it in `text` for the report. If the other such calls
 * took much time too, the text also gives the sum of all. `size_B` is the
 * number of bytes that they all moved, or 0. */
static struct culprit
blame_call(GString *text, const struct frame *frame,
           enum spool_activity activity, double size_B)
{
   const struct culprit *call = &frame->longest_call[activity];
   double all_ns = frame->time_ns[activity];
   uint32_t count = frame->call_counts[activity];

   /* If the GPU spent longer on this activity, such as uploads, than the CPU
    * spent in the API calls, the GPU's longest command is blamed instead of the
    * longest call. The exception is a compile in which both concern the same
    * shader program or pipeline: the call that created it is more useful to
    * name.
    */
   const struct device_work *work = activity < G_N_ELEMENTS(frame->device_work)
                                       ? &frame->device_work[activity]
                                       : NULL;
   if (work && work->time_ns > all_ns &&
       !(activity == SPOOL_IN_COMPILE &&
         call->program == work->longest.program)) {
      call = &work->longest;
      all_ns = work->time_ns;
      count = work->count;
   }
   if (!call->call)
      return *call;

   if (activity == SPOOL_IN_COMPILE && (call->program > 0 || call->shader)) {
      append_object(
         text, call->program > 0 ? frame->row.api->code_noun : "shader",
         call->program > 0 ? call->program : call->shader, call->label);
      g_string_append(text, " in ");
   }
   g_string_append(text, call->call);
   if (call->size_B > 0)
      g_string_append_printf(text, " of %s",
                             format_value(call->size_B, "bytes").text);
   append_time_and_place(text, call);

   if (count > 1 && call->time_ns < MOST_OF_IT * all_ns) {
      g_string_append_printf(text, "; %" PRIu32 " such calls took %s", count,
                             format_value(all_ns, "ns").text);
      if (size_B > 0)
         g_string_append_printf(text, " for %s",
                                format_value(size_B, "bytes").text);
   }
   const double whole_ns = frame->cause_ns[CAUSE_COMPILE];
   if (activity == SPOOL_IN_COMPILE && all_ns < MOST_OF_IT * whole_ns)
      g_string_append_printf(text, "; then a wait of %s for the driver",
                             format_value(whole_ns - all_ns, "ns").text);
   return *call;
}

struct culprit
culprit_from_blame(const struct code_map *map, const struct blame *blame,
                   enum cause cause, double cause_ns, int64_t usual_thread)
{
   struct culprit culprit = NO_CULPRIT;
   if (blame->stack == NONE)
      return culprit;

   g_autoptr(GString) text = g_string_new(NULL);
   blame_fill_culprit(map, blame, &culprit);
   culprit.time_ns = round(blame->share * cause_ns);
   if (cause == CAUSE_DRIVER) {
      culprit.call = blame->call ? blame->call : "";
      g_string_printf(text, "%s%s from ", blame->call ?: "driver calls",
                      blame->call && blame->has_other_calls ? " and other calls"
                                                            : "");
   }
   blame_describe(map, blame, usual_thread, text);
   append_time_and_place(text, &culprit);

   if (blame->waiting_stack != NONE)
      g_string_append_printf(
         text, "; %s %s for it",
         stack_function(map->stacks,
                        stack_at(map->stacks, blame->waiting_stack))
            ->name,
         blame->candidates ? "probably waited" : "waited");
   if (blame->candidate_count > 1) {
      g_auto(GStrv) lines = g_strsplit(blame->candidates, "\n", -1);
      g_autofree char *list = g_strjoinv(", ", lines);
      g_string_append_printf(text, "; candidates: %s", list);
   }
   culprit.text = text_keep(text->str);
   return culprit;
}

static struct culprit
blame_function(const struct frame *frame, struct recent_clues *clues,
               double blamed_ns)
{
   struct blame blame =
      recent_clues_blame(clues, (struct clue_filter){frame->cause});

   /* If the I/O was page faults, look among the samples of running code. While
    * the kernel handles a fault, the function that caused it seems to run. */
   if (blame.stack == NONE && frame->cause == CAUSE_IO &&
       frame->fault_running_ns > 0)
      blame = recent_clues_blame(clues, (struct clue_filter){CAUSE_PROGRAM});
   return culprit_from_blame(&clues->evidence->map, &blame, frame->cause,
                             blamed_ns, clues->thread);
}

/* Finds from the stack samples which of the program's functions makes the API
 * call culprit->call, and stores it in `culprit`. If the call's name is empty,
 * all API calls that the profiler times, such as draws, are considered. */
static void
add_caller(struct culprit *culprit, struct recent_clues *clues)
{
   const struct blame blame = recent_clues_blame(
      clues,
      (struct clue_filter){.in_timed_call = true,
                           .call = culprit->call[0] ? culprit->call : NULL});
   if (blame.stack != NONE)
      blame_fill_culprit(&clues->evidence->map, &blame, culprit);
}

/* Describes a frame that was slow because a thread had no CPU core. That thread
 * is the render thread, or else one that the render thread waited for. */
static struct culprit
blame_other_processes(GString *text, const struct frame *frame,
                      struct recent_clues *clues)
{
   const struct stacks *stacks = clues->evidence->map.stacks;
   struct culprit culprit = NO_CULPRIT;
   culprit.time_ns = frame->cause_ns[CAUSE_STARVED];

   const bool is_own = frame->time_ns[SPOOL_IN_STARVED] >= culprit.time_ns / 2;
   const struct thread *thread = list_at(
      stacks->threads,
      is_own ? clues->thread
             : recent_clues_blame(clues, (struct clue_filter){CAUSE_STARVED})
                  .thread);
   culprit.thread = is_own ? frame->row.thread : NONE;
   if (thread) {
      culprit.thread = thread->id;
      culprit.thread_name = thread->name;
   }
   g_string_printf(text, "%s had no core for %s",
                   is_own ? "the render thread"
                          : "a thread that the frame waited for",
                   format_value(culprit.time_ns, "ns").text);
   return culprit;
}

static bool
is_query_result(const struct frame *frame, const char *call)
{
   return call && frame->row.columns->api->driver_code->class_of(call) ==
                     CALL_QUERY_RESULT;
}

/* If the frame's CAUSE_GPU time is mostly a wait for a query's result, this
 * returns the call that asks for it, and describes it in `text`. The GPU was
 * busy meanwhile, but the program could have asked a frame later. Otherwise it
 * returns NO_CULPRIT. */
static struct culprit
blame_query(GString *text, const struct frame *frame,
            struct recent_clues *clues)
{
   const double wait_ns = frame->time_ns[SPOOL_IN_WAIT];
   const uint32_t count = frame->call_counts[SPOOL_IN_WAIT];
   const struct culprit *longest = &frame->longest_call[SPOOL_IN_WAIT];
   struct culprit culprit = NO_CULPRIT;
   if (wait_ns < frame->cause_ns[CAUSE_GPU] / 2)
      return culprit;

   /* A loop that polls for the query's result makes many short calls, so the
    * frame's longest waiting call may be an unrelated one. If that longest call
    * explains less than half of the wait, look in the stack samples for the
    * call that took the most time in total.
    */
   const char *call = longest->call;
   if (count > 1 && longest->time_ns < wait_ns / 2) {
      const struct blame blame =
         recent_clues_blame(clues, (struct clue_filter){.in_timed_call = true});
      if (is_query_result(frame, blame.call))
         call = blame.call;
   }
   if (!is_query_result(frame, call))
      return culprit;

   if (g_strcmp0(call, longest->call) == 0) {
      culprit = blame_call(text, frame, SPOOL_IN_WAIT, 0);
   } else {
      culprit.call = call;
      culprit.time_ns = wait_ns;
      g_string_printf(text, "%s, called in a loop", call);
      append_time_and_place(text, &culprit);
   }
   g_string_append(text, "; the program asks for a query's result before "
                         "the GPU has it");
   return culprit;
}

/* Finds what to blame for the frame's time among the API calls that the
 * profiler has timed, such as uploads, and describes it in `text`. The text
 * stays empty if frame->cause, the activity that the time is blamed on, does
 * not come from such calls. */
static struct culprit
blame_timed_calls(GString *text, const struct frame *frame,
                  struct recent_clues *clues)
{
   const double cause_ns = frame->cause_ns[frame->cause];
   struct culprit culprit = NO_CULPRIT;
   switch (frame->cause) {
   case CAUSE_GPU:
      return blame_query(text, frame, clues);
   case CAUSE_COMPILE:
      return blame_call(text, frame, SPOOL_IN_COMPILE, 0);
   case CAUSE_UPLOAD:
      return blame_call(text, frame, SPOOL_IN_UPLOAD, frame->upload_B);
   case CAUSE_READBACK:
      /* CAUSE_READBACK covers both readback calls and waits that outlast the
       * GPU's work. Whichever of the two took longer is named. */
      return frame->time_ns[SPOOL_IN_READBACK] +
                      frame->device_work[SPOOL_IN_READBACK].time_ns >=
                   cause_ns / 2
                ? blame_call(text, frame, SPOOL_IN_READBACK, frame->readback_B)
                : blame_call(text, frame, SPOOL_IN_WAIT, 0);
   case CAUSE_DRIVER:
      return frame->time_ns[SPOOL_IN_ALLOCATE] >= cause_ns / 2
                ? blame_call(text, frame, SPOOL_IN_ALLOCATE, 0)
                : culprit;
   case CAUSE_DRAW_CALLS:
      if (frame->row.draw_count > 1) {
         culprit.time_ns = cause_ns;
         g_string_printf(text, "%" PRId64 " draws", frame->row.draw_count);
         append_time_and_place(text, &culprit);
      }
      return culprit;
   default:
      return culprit;
   }
}

struct culprit
culprit_of(const struct frame *frame, double blamed_ns,
           const struct candidates *candidates, struct recent_clues *clues)
{
   const struct candidate *candidate = choose(candidates, frame->is_hitch);
   g_autoptr(GString) text = g_string_new(NULL);
   struct culprit culprit = blame_timed_calls(text, frame, clues);

   if (text->len) {
      add_caller(&culprit, clues);
   } else if (frame->cause == CAUSE_GPU) {
      if (candidate &&
          candidate->gpu_ns >= LEAST_SHARE * frame->cause_ns[CAUSE_GPU])
         culprit = blame_candidate(text, candidate);
   } else if (frame->cause == CAUSE_STARVED) {
      culprit = blame_other_processes(text, frame, clues);
   } else if (frame->cause == CAUSE_PROGRAM || frame->cause == CAUSE_DRIVER ||
              frame->cause == CAUSE_IO ||
              (frame->cause == CAUSE_IDLE && frame->is_hitch)) {
      return blame_function(frame, clues, blamed_ns);
   }
   culprit.text = text->len ? text_keep(text->str) : NULL;
   return culprit;
}
