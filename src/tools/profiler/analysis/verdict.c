/* SPDX-License-Identifier: MIT */

#include "verdict.h"

#include <inttypes.h>
#include <string.h>

#include "bottleneck.h"
#include "common/format.h"
#include "statistics.h"

/* The report warns of the overhead of measuring each draw if that is at least
 * this percentage of the draws' GPU time. */
#define NOTABLE_MEASURING_PERCENT 25

/* The summary of what limits the program repeats the tuning advice for at most
 * ADVISED_KERNELS of the costliest kernels. Each must have at least
 * MIN_ADVISED_SHARE of the device's time. */
#define ADVISED_KERNELS   5
#define MIN_ADVISED_SHARE 0.01

void
verdict_add_frame(double sums[SUM_COUNT], const struct frame *frame,
                  bool is_judged)
{
   const double moved_B = row_value(&frame->row, KNOWN_READ_BYTES) +
                          row_value(&frame->row, KNOWN_WRITE_BYTES);
   if (!isnan(moved_B + frame->gpu_ns)) {
      sums[SUM_MEMORY_B] += moved_B;
      sums[SUM_MEMORY_TIME] += frame->gpu_ns;
   }
   if (!is_judged)
      return;

   sums[SUM_FRAMES]++;
   sums[SUM_HITCHES] += frame->is_hitch;
   sums[SUM_MEASURING] += frame->measuring_ns;
   for (unsigned cause = 0; cause < CAUSE_COUNT; cause++) {
      sums[SUM_CAUSE + cause] += frame->cause_ns[cause];
      sums[SUM_OF_FRAMES + frame->cause] += frame->cause_ns[cause];
      sums[SUM_OF_HITCHES + frame->cause] +=
         frame->is_hitch * frame->cause_ns[cause];
   }

   /* If any draw or pass lacks a GPU time, the frame's bottleneck counts as
    * unknown. The draw or pass without a time might be the costliest of all,
    * and might be the reason for the frame's unexplained waits, so those are
    * added too. */
   if (frame->row.columns->known[KNOWN_GPU_TIME] != NONE &&
       isnan(frame->gpu_ns)) {
      sums[SUM_UNTIMED_FRAMES]++;
      sums[SUM_STAGE + BOTTLENECK_UNKNOWN] +=
         sum_of(frame->bottleneck_ns, BOTTLENECK_COUNT) +
         frame->cause_ns[CAUSE_UNKNOWN];
      return;
   }
   for (unsigned i = 0; i < BOTTLENECK_COUNT; i++)
      sums[SUM_STAGE + i] += frame->bottleneck_ns[i];
}

static struct rules
begin_rules(const struct profile *profile,
            void (*add_findings)(const struct profile *, struct rules *),
            unsigned first_part, unsigned part_count)
{
   struct rules rules = {first_part, part_count,
                         list_new(profile->pool, g_free),
                         list_new(profile->pool, g_free)};
   add_findings(profile, &rules);
   return rules;
}

struct rules
rules_of_frames(const struct profile *profile)
{
   const struct rules rules = begin_rules(
      profile, profile->columns.api->add_findings, SUM_OF_FRAMES, CAUSE_COUNT);

   list_add(rules.notes, (struct note){"Some gpu_time is missing in ",
                                       " of the judged frames. Their GPU time "
                                       "and their waits count as unknown.",
                                       0,
                                       1,
                                       {[SUM_UNTIMED_FRAMES] = 1}});

   struct note measuring = {
      "About ",
      "% of the draws' GPU time comes from measuring each alone. The verdict "
      "leaves it out, but the totals overrate small draws.",
      0,
      NOTABLE_MEASURING_PERCENT,
      {[SUM_MEASURING] = 100},
      {[SUM_MEASURING] = 1}};
   for (unsigned i = 0; i < BOTTLENECK_COUNT; i++)
      measuring.divisor[SUM_STAGE + i] = 1;
   list_add(rules.notes, measuring);

   const struct memory_limit *limit = &profile->memory_limit;
   const char *against =
      limit->gb_s > 0
         ? text_printf("A draw is memory-bound from %.0f%% of the limit, %.1f "
                       "GB/s (%s).",
                       100 * MEMORY_BOUND_SHARE, limit->gb_s, limit->source)
         : "It is not judged without a limit from --memory-bandwidth.";
   list_add(rules.notes,
            (struct note){"Memory traffic is ",
                          text_printf(" GB/s while the GPU works. %s", against),
                          1,
                          0,
                          {[SUM_MEMORY_B] = 1},
                          {[SUM_MEMORY_TIME] = 1}});

   if (profile->options.is_replay)
      list_add(rules.notes,
               (struct note){"The program's own time is not judged: in a "
                             "replay it is apitrace's."});
   /* The note below, about missing stack samples, is skipped for a profile that
    * was saved by a version of crocus-perf that could not sample stacks,
    * because such a file carries its own advice. Those profiles are recognised
    * by having no start time. */
   else if (profile->stacks.method == SAMPLING_NONE &&
            !isnan(profile->start_ns))
      list_add(
         rules.notes,
         (struct note){
            "Without stack samples no function is named. The cause "
            "'program' then includes the driver's time in calls that draw "
            "nothing, and 'idle' may be a wait for another thread or a file."});
   if (profile->is_simulated)
      list_add(
         rules.notes,
         (struct note){"This advice rests on modelled figures: the simulated "
                       "device makes up times, cycles and fragments.",
                       .is_caution = true});
   return rules;
}

struct rules
rules_of_queues(const struct profile *profile)
{
   const struct rules rules =
      begin_rules(profile, profile->queue_columns.api->add_queue_findings,
                  SUM_ACTIVITY, QUEUE_ACTIVITY_COUNT);
   list_add(
      rules.notes,
      (struct note){
         "commands without the device's times, which all shares leave out: ",
         "",
         0,
         1,
         {[SUM_COMMANDS] = 1, [SUM_TIMED_COMMANDS] = -1}});
   return rules;
}

static double
weigh(const double *weights, const double *sums)
{
   double result = 0;
   for (unsigned i = 0; i < SUM_COUNT; i++)
      result += weights[i] * sums[i];
   return result;
}

static int
largest_part(const struct rules *rules, const double *sums)
{
   const int part =
      index_of_largest(sums + rules->first_part, rules->part_count, NONE);
   return part == NONE ? NONE : (int)rules->first_part + part;
}

static const struct finding *
find(const struct rules *rules, const double *sums, int largest)
{
   FOR_EACH(const struct finding, finding, rules->findings) {
      bool holds = finding->largest == NONE || finding->largest == largest;
      for (unsigned i = 0; i < G_N_ELEMENTS(finding->conditions); i++)
         holds &= weigh(finding->conditions[i].weights, sums) >=
                  finding->conditions[i].least;
      if (holds)
         return finding;
   }
   g_assert_not_reached();
}

static void
add_notes(GPtrArray *figures, const struct rules *rules, const double *sums)
{
   FOR_EACH(const struct note, note, rules->notes) {
      const bool has_divisor =
         index_of_largest(note->divisor, SUM_COUNT, NONE) != NONE;
      const double value = weigh(note->dividend, sums) /
                           (has_divisor ? weigh(note->divisor, sums) : 1);
      if (!note->after)
         list_add_text(figures, "%s", note->before);
      else if (isfinite(value) && value >= note->least)
         list_add_text(figures, "%s%.*f%s", note->before, (int)note->decimals,
                       value, note->after);
   }
}

/* Adds a line such as "Title: gpu 71%, program 20%.", with the largest share
 * first and none below 1%.
 */
static void
add_shares(GPtrArray *figures, const char *title, const char *const *names,
           const double *times_ns, unsigned count)
{
   g_autofree double *left_ns = g_memdup2(times_ns, count * sizeof(double));
   const double sum_ns = sum_of(times_ns, count);
   g_autoptr(GString) list = g_string_new(NULL);
   for (int i; (i = index_of_largest(left_ns, count, NONE)) != NONE &&
               left_ns[i] >= 0.01 * sum_ns;
        left_ns[i] = 0)
      g_string_append_printf(list, "%s%s %.0f%%", list->len ? ", " : "",
                             names[i], round(100 * left_ns[i] / sum_ns));
   if (list->len)
      list_add_text(figures, "%s: %s.", title, list->str);
}

struct verdict
verdict_on_frames(const struct profile *profile, const double sums[SUM_COUNT])
{
   const struct rules rules = rules_of_frames(profile);
   const struct finding *finding =
      find(&rules, sums, largest_part(&rules, sums));
   const struct verdict verdict = {
      .bottleneck = finding->bottleneck,
      .reason = finding->reason,
      .figures = list_new(profile->pool, NULL),
      .cause =
         index_of_largest(sums + SUM_OF_FRAMES, CAUSE_COUNT, CAUSE_UNKNOWN),
      .gpu_bottleneck = find(&rules, sums, NONE)->bottleneck,
      .is_modelled = profile->is_simulated,
      .hitch_count = (int64_t)sums[SUM_HITCHES],
      .hitch_cause = index_of_largest(sums + SUM_OF_HITCHES, CAUSE_COUNT,
                                      sums[SUM_HITCHES] ? CAUSE_UNKNOWN : NONE),
   };
   add_shares(verdict.figures, "Frame time, without the profiler's own",
              cause_names, sums + SUM_CAUSE, CAUSE_COUNT);
   add_shares(verdict.figures, STAGES_TITLE, bottleneck_names, sums + SUM_STAGE,
              BOTTLENECK_COUNT);
   add_notes(verdict.figures, &rules, sums);
   return verdict;
}

bool
verdict_advises_on(const struct queue_totals *totals, unsigned rank)
{
   const struct total *kernel = list_at(totals->kernels, rank);
   return kernel && rank < ADVISED_KERNELS && kernel->advice &&
          kernel->share >= MIN_ADVISED_SHARE;
}

static void
add_queue_shares(GPtrArray *figures, const struct queue_totals *totals)
{
   g_autoptr(GString) text = g_string_new(NULL);
   for (unsigned i = 0; i < QUEUE_ACTIVITY_COUNT; i++)
      g_string_append_printf(text, "%s %s%s %.0f%%", i ? "," : ":",
                             i == IN_OVERHEAD ? "launch " : "",
                             queue_activity_names[i],
                             100 * totals->time_ns[i] / totals->span_ns);
   if (totals->span_ns > 0)
      list_add_text(figures, "of %s%s",
                    format_value(totals->span_ns, "ns").text, text->str);
   list_add_text(figures,
                 "commands: %" PRId64 "; waits: %" PRId64 ", which took %s",
                 totals->commands, totals->waits,
                 format_value(totals->wait_ns, "ns").text);
}

void
verdict_on_queues(const struct profile *profile, const double sums[SUM_COUNT],
                  struct queue_totals *totals)
{
   totals->commands = (int64_t)sums[SUM_COMMANDS];
   totals->timed_commands = (int64_t)sums[SUM_TIMED_COMMANDS];
   totals->waits = (int64_t)sums[SUM_WAITS];
   totals->wait_ns = sums[SUM_WAIT_TIME];
   totals->span_ns = sum_of(sums + SUM_ACTIVITY, QUEUE_ACTIVITY_COUNT);
   memcpy(totals->time_ns, sums + SUM_ACTIVITY, sizeof(totals->time_ns));

   const struct rules rules = rules_of_queues(profile);
   const struct finding *finding =
      find(&rules, sums, largest_part(&rules, sums));
   GPtrArray *figures = list_new(profile->pool, NULL);
   totals->verdict =
      (struct verdict){finding->bottleneck, finding->reason, figures};
   add_queue_shares(figures, totals);
   add_notes(figures, &rules, sums);

   /* Programs are built only once, so if building took the most time, also say
    * what would limit a longer run. */
   if (finding->largest == SUM_ACTIVITY + IN_BUILDING) {
      double others[SUM_COUNT];
      memcpy(others, sums, sizeof(others));
      others[finding->largest] = 0;
      list_add_text(
         figures, "apart from building: %s",
         find(&rules, others, largest_part(&rules, others))->bottleneck);
   }
   for (unsigned rank = 0; rank < ADVISED_KERNELS; rank++) {
      const struct total *kernel = list_at(totals->kernels, rank);
      if (verdict_advises_on(totals, rank))
         list_add_text(figures, "%s: %s", kernel->name, kernel->advice);
   }
}
