/* SPDX-License-Identifier: MIT */

#include "gate.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/cli.h"
#include "noise.h"

/* A metric may be null in so many frames, or in this share if that is more. */
#define FEW_FRAMES       2
#define FEW_FRAMES_SHARE 0.01

/* A larger change of the undisturbed frames is never called noise. */
#define UNDISTURBED_NOISE_PERCENT 10

#define LISTED_NAMES 12

/* A cost that the first run did not measure cannot be judged. */
static void
note_new_metrics(struct gate *gate)
{
   g_autoptr(GPtrArray) new = g_ptr_array_new();
   FOR_EACH(const struct series, series, gate->after->series) {
      if (!series->is_total &&
          !side_series(gate->before, series->metric->symbol)->metric)
         g_ptr_array_add(new, (void *)series->metric);
   }
   if (new->len)
      list_add_text(gate->remarks,
                    "these are only in %s, and are not compared: %s",
                    gate->after->name, metrics_join(new, UINT_MAX));
}

static void
note_side(struct gate *gate, const struct side *side)
{
   g_ptr_array_extend(gate->troubles, side->troubles, NULL, NULL);
   FOR_EACH(const struct flag, flag, side->flagged_frames)
      list_add_text(gate->remarks,
                    "%s has %" PRId64 " frames with the status '%s'",
                    side->name, flag->count, flag->status);
}

void
gate_init(struct gate *gate, const struct side *before,
          const struct side *after, double limit_percent, bool judges_all)
{
   *gate = (struct gate){
      .before = before,
      .after = after,
      .limit_percent = limit_percent,
      .judges_all = judges_all,
      .modelled = list_new(before->profile.pool, NULL),
      .troubles = list_new(before->profile.pool, NULL),
      .remarks = list_new(before->profile.pool, NULL),
   };
   warn_of_unlike_profiles(&before->profile, &after->profile,
                           "the two results");
   note_side(gate, before);
   note_side(gate, after);
   if (!judges_all)
      note_new_metrics(gate);
}

/* CPU times vary too much from run to run to fail a build unasked. */
static bool
is_cost(const struct metric *metric)
{
   static const char *const noisy[] = {"cpu_time", "frame_time", "WallTime",
                                       "SpanCount", NULL};
   return metric->is_additive && !g_strv_contains(noisy, metric->symbol);
}

/* False after noting why not. */
static bool
has_enough_values(struct gate *gate, const struct side *side,
                  const struct series *series, const char *symbol)
{
   const double nulls = (double)series->null_frames;
   const double frames = (double)series->frames;
   if (!series->metric)
      list_add_text(gate->troubles, "%s has no metric '%s'", side->name,
                    symbol);
   else if (!series->runs->len)
      list_add_text(gate->troubles, "%s has no value of '%s'", side->name,
                    symbol);
   else if (nulls > fmax(FEW_FRAMES, FEW_FRAMES_SHARE * frames) ||
            (nulls && nulls >= frames / 2))
      list_add_text(gate->troubles,
                    "%s has no value of '%s' in %" PRIu64 " of %" PRIu64
                    " frames",
                    side->name, symbol, series->null_frames, series->frames);
   else
      return true;
   return false;
}

/* Where noise leaves the mean's change open, the undisturbed frames decide. */
static bool
is_regression(const struct gate *gate, const struct change *change)
{
   const double limit = gate->limit_percent;
   if (change->percent > fmax(limit, change->noise_percent))
      return true;

   /* The fast frames of a single run are not proof enough by themselves. */
   const bool has_repeats =
      change->before->runs->len > 1 && change->after->runs->len > 1;
   return change->undisturbed_percent > limit &&
          change->percent + (has_repeats ? change->noise_percent : 0) > limit;
}

static void
judge(struct gate *gate, struct change *change)
{
   const struct metric *metric = change->before->metric;
   const bool has_before =
      has_enough_values(gate, gate->before, change->before, metric->symbol);
   if (!has_enough_values(gate, gate->after, change->after, metric->symbol) ||
       !has_before)
      return;

   change->fails = is_regression(gate, change);
   gate->judged_count++;
   if (change->fails && metric->origin == ORIGIN_MEASURED &&
       change->before->runs->len == 1 && change->after->runs->len == 1)
      list_add_text(gate->remarks,
                    "'%s' is judged from single runs, which hide most of "
                    "its noise; take several of each, in turns (see --after)",
                    metric->symbol);
   gate->failed_count += change->fails;
   gate->excused_count +=
      change->percent > gate->limit_percent && !change->fails;
   if (metric->origin == ORIGIN_MODELLED ||
       change->after->metric->origin == ORIGIN_MODELLED)
      g_ptr_array_add(gate->modelled, (void *)metric);
}

/* Two derived counters of one name may have nothing else in common. */
static void
note_other_definition(struct gate *gate, const struct metric *before,
                      const struct metric *after)
{
   list_add_text(
      gate->judges_all ? gate->troubles : gate->remarks,
      "'%s' is not compared, since its expressions differ: it "
      "is %s in %s, and %s in %s",
      before->symbol, before->expression ? before->expression : "a counter",
      gate->before->name, after->expression ? after->expression : "a counter",
      gate->after->name);
}

struct change
gate_judge(struct gate *gate, const struct series *before,
           const struct series *after)
{
   const double old = series_median(before), new = series_median(after);
   struct change change = {
      .before = before,
      .after = after,
      .percent = old == new ? 0 : 100 * (new - old) / fabs(old),
      .noise_percent = 100 * noise_between(before, after),
      .undisturbed_percent =
         before->undisturbed > 0 && after->undisturbed > 0
            ? 100 * (after->undisturbed / before->undisturbed - 1)
            : NAN,
   };
   change.is_within_noise =
      change.noise_percent > 0 &&
      fabs(change.percent) <= change.noise_percent &&
      !(fabs(change.undisturbed_percent) >
        fmin(gate->limit_percent, UNDISTURBED_NOISE_PERCENT));

   if (after->metric && !metrics_agree(before->metric, after->metric)) {
      note_other_definition(gate, before->metric, after->metric);
      change.percent = NAN;
      change.is_within_noise = false;
      return change;
   }

   /* A column that no provider had is no loss. */
   const bool was_measured =
      before->runs->len || after->runs->len || before->metric->providers;
   const bool is_minor =
      before->is_minor && (after->is_minor || !after->metric);
   if (!isnan(gate->limit_percent) &&
       (gate->judges_all ||
        (is_cost(before->metric) && was_measured && !is_minor)))
      judge(gate, &change);
   else if (!after->metric)
      list_add_text(gate->remarks, "%s has no metric '%s'", gate->after->name,
                    before->metric->symbol);
   return change;
}

int
gate_conclude(struct gate *gate)
{
   const bool has_limit = !isnan(gate->limit_percent);
   if (gate->modelled->len)
      list_add_text(gate->remarks,
                    "the simulated device has modelled these, not counted "
                    "them, so they may miss a change: %s",
                    metrics_join(gate->modelled, LISTED_NAMES));
   if (gate->excused_count)
      list_add_text(gate->remarks,
                    "%u metrics grew by more than %g%%, but within their "
                    "noise; more runs narrow it",
                    gate->excused_count, gate->limit_percent);
   if (has_limit && !gate->judged_count)
      list_add_text(gate->troubles,
                    "the results share no cost to judge; name metrics with -c");
   if (!has_limit)
      g_ptr_array_extend(gate->remarks, gate->troubles, NULL, NULL);
   FOR_EACH(const char, remark, gate->remarks)
      cli_warning("%s", text_printable(remark));
   for (unsigned i = 0; has_limit && i < gate->troubles->len; i++)
      cli_error("%s", text_printable(gate->troubles->pdata[i]));

   if (gate->failed_count)
      cli_error("%u of %u metrics grew by more than %g%%", gate->failed_count,
                gate->judged_count, gate->limit_percent);
   if (has_limit && gate->troubles->len)
      return EXIT_TROUBLE;
   return gate->failed_count ? EXIT_WORSE : EXIT_SUCCESS;
}
