/* SPDX-License-Identifier: MIT */

#include "recent_clues.h"

#include "functions.h"
#include "statistics.h"

/* A frame with at least this many stack samples is explained by those alone.
 * With fewer, the samples of the frames before it may be used too. */
#define ENOUGH_OWN_SAMPLES 16

/* The stack samples of recent frames are kept in an older and a newer half.
 * When the newer half is full, it replaces the older one. It is full once it
 * has both SAMPLES_IN_HALF samples and FRAMES_IN_HALF frames, or once its array
 * of struct clue has CLUES_IN_HALF entries. */
#define SAMPLES_IN_HALF 32
#define FRAMES_IN_HALF  4
#define CLUES_IN_HALF   4096

#define SAMPLES_FOR_NEW_BLAME 8

/* The time for which a frame's thread was measured to run or to be blocked is
 * divided among causes, such as the program's code or file I/O, according to
 * the stack samples. If the samples cover at least this share of that time, all
 * of it is divided. If they cover less, only proportionally less is divided,
 * and the rest is left unexplained. */
#define LEAST_COVERED 0.4

static struct pool_half
empty_half(void)
{
   return (struct pool_half){g_array_new(false, false, sizeof(struct clue))};
}

void
recent_clues_init(struct recent_clues *recent, const struct evidence *evidence)
{
   *recent = (struct recent_clues){
      .evidence = evidence,
      .own = g_array_new(false, false, sizeof(struct clue)),
      .thread = NONE,
      .older = empty_half(),
      .newer = empty_half(),
      .samples_since_blame = INFINITY,
   };
}

void
recent_clues_clear(struct recent_clues *recent)
{
   g_array_unref(recent->own);
   g_array_unref(recent->older.clues);
   g_array_unref(recent->newer.clues);
}

static void
add_sums(struct pool_half *sums, const GArray *clues)
{
   for (unsigned i = 0; i < clues->len; i++) {
      const struct clue *clue = &g_array_index(clues, struct clue, i);
      sums->sample_count += clue->count;
      sums->scope_count[clue->scope] += clue->count;
      sums->cause_ns[clue->scope][clue->cause] += clue->ns;
   }
}

static void
add_to_pool(struct recent_clues *recent)
{
   struct pool_half *newer = &recent->newer;
   if ((newer->sample_count >= SAMPLES_IN_HALF &&
        newer->frame_count >= FRAMES_IN_HALF) ||
       newer->clues->len >= CLUES_IN_HALF) {
      g_array_unref(recent->older.clues);
      recent->older = *newer;
      *newer = empty_half();
   }
   const double earlier_count = newer->sample_count;
   g_array_append_vals(newer->clues, recent->own->data, recent->own->len);
   add_sums(newer, recent->own);
   newer->frame_count++;
   recent->samples_since_blame += newer->sample_count - earlier_count;
}

void
recent_clues_add_frame(struct recent_clues *recent, const struct frame *frame,
                       bool is_hitch)
{
   const struct question question = {
      .thread = stacks_find_thread(recent->evidence->map.stacks,
                                   frame->row.thread, frame->row.start_ns),
      .from_ns = frame->row.start_ns + frame->time_ns[SPOOL_IN_OTHER_WINDOWS],
      .to_ns = frame_end_ns(frame),
      .is_hitch = is_hitch,
      .starved_ns = frame->time_ns[SPOOL_IN_STARVED],
      .blocked_ns = frame->time_ns[SPOOL_IN_SLEEP],
   };
   g_array_set_size(recent->own, 0);
   recent->thread = question.thread;
   recent->is_hitch = is_hitch;
   if (question.thread == NONE)
      return;

   /* Frame 0 holds the start-up, which no later frame resembles, so its samples
    * are not kept for later frames. */
   evidence_collect(recent->evidence, &question, recent->own);
   if (!is_hitch && frame->row.frame > 0)
      add_to_pool(recent);
}

static double
pooled_frames(const struct recent_clues *recent)
{
   return recent->older.frame_count + recent->newer.frame_count;
}

/* `clue_ns` holds the time that stack samples show for each cause, such as the
 * program's code or file I/O. This divides the measured time `ns` in the same
 * proportions, and adds the results to `cause_ns`. Returns `ns`, or 0 if
 * `clue_ns` is all zero and nothing was added. */
static double
share_out(const double clue_ns[CAUSE_COUNT], double ns,
          double cause_ns[CAUSE_COUNT])
{
   const double whole_ns = sum_of(clue_ns, CAUSE_COUNT);
   if (whole_ns <= 0)
      return 0;
   for (unsigned cause = 0; cause < CAUSE_COUNT; cause++)
      cause_ns[cause] += ns * clue_ns[cause] / whole_ns;
   return ns;
}

double
recent_clues_share_out(const struct recent_clues *recent, enum clue_scope scope,
                       double measured_ns, double cause_ns[CAUSE_COUNT])
{
   struct pool_half own = {0};
   add_sums(&own, recent->own);
   const bool stands_alone = recent->is_hitch || !pooled_frames(recent);
   if (own.scope_count[scope] >=
       (stands_alone ? LEAST_SAMPLES : ENOUGH_OWN_SAMPLES)) {
      const double covered_ns =
         sum_of(own.cause_ns[scope], CAUSE_COUNT) / LEAST_COVERED;
      return measured_ns - share_out(own.cause_ns[scope],
                                     fmin(measured_ns, covered_ns), cause_ns);
   }

   if (recent->older.scope_count[scope] + recent->newer.scope_count[scope] <
       LEAST_SAMPLES)
      return measured_ns;
   double pooled_ns[CAUSE_COUNT];
   for (unsigned cause = 0; cause < CAUSE_COUNT; cause++)
      pooled_ns[cause] = recent->older.cause_ns[scope][cause] +
                         recent->newer.cause_ns[scope][cause];

   /* An unusually slow frame did something that the earlier frames did not. So
    * the samples of earlier frames are used to explain only as much of its time
    * as they covered in an average earlier frame. */
   const double usual_ns =
      sum_of(pooled_ns, CAUSE_COUNT) / pooled_frames(recent);
   return measured_ns - share_out(pooled_ns,
                                  recent->is_hitch ? fmin(measured_ns, usual_ns)
                                                   : measured_ns,
                                  cause_ns);
}

struct blame
recent_clues_blame(struct recent_clues *recent, struct clue_filter filter)
{
   const struct code_map *map = &recent->evidence->map;
   const double frame_count = pooled_frames(recent);
   struct pool_half own = {0};
   add_sums(&own, recent->own);

   if (recent->is_hitch || !frame_count ||
       own.sample_count >= ENOUGH_OWN_SAMPLES) {
      const double usual = recent->is_hitch ? -1 / fmax(frame_count, 1) : 0;
      const struct weighted_clues sets[] = {{recent->own, 1},
                                            {recent->older.clues, usual},
                                            {recent->newer.clues, usual}};
      return blame_find(map, sets, usual ? G_N_ELEMENTS(sets) : 1, filter);
   }

   const struct clue_filter *last = &recent->blame_filter;
   const bool is_pool_small = !recent->older.frame_count;
   if (recent->samples_since_blame >=
          (is_pool_small ? 1 : SAMPLES_FOR_NEW_BLAME) ||
       last->cause != filter.cause || last->call != filter.call ||
       last->in_timed_call != filter.in_timed_call) {
      const struct weighted_clues sets[] = {{recent->older.clues, 1},
                                            {recent->newer.clues, 1}};
      recent->blame = blame_find(map, sets, G_N_ELEMENTS(sets), filter);
      recent->blame_filter = filter;
      recent->samples_since_blame = 0;
   }
   return recent->blame;
}
