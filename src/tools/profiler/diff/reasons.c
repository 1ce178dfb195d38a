/* SPDX-License-Identifier: MIT */

#include "reasons.h"

#include "common/format.h"

/* The result of a comparison should be readable at a glance. So its headline
 * names at most NAMES_IN_HEADLINE metrics, and the explanation below the
 * headline has at most MOST_OF_A_KIND sentences of each of three kinds: metrics
 * that failed, faults of the runs, and metrics that are undecided. */
#define NAMES_IN_HEADLINE 3
#define MOST_OF_A_KIND    6

/* Growth of at least this many percent is shown as a factor, because "160
 * times" is easier to read than "+15900.00%". */
#define LEAST_PERCENT_AS_FACTOR 1900

const char *const answer_names[] = {"pass", "fail", "cannot tell"};

const char *
value_text(double value, const char *unit)
{
   return !isnan(value) && name_index(statistic_names, unit) != NONE
             ? text_printf("%.0f", value)
             : text_keep(format_value(value, unit).text);
}

const char *
percent_text(double percent)
{
   if (isfinite(percent) && percent >= LEAST_PERCENT_AS_FACTOR)
      return text_printf("%.0f times", 1 + percent / 100);
   return isfinite(percent) ? text_printf("%+.2f%%", percent)
          : isnan(percent)  ? "-"
                            : "from 0";
}

static const char *
amount_text(const struct outcome *outcome, double amount)
{
   if (outcome->change.is_in_percent)
      return text_printf(fabs(amount) < 100 ? "%+.1f%%" : "%+.0f%%", amount);
   if (outcome->figure.noise == NOISE_EVENTS)
      return text_printf("%+.1f", amount);
   return text_printf("%s%s", amount < 0 ? "" : "+",
                      format_value(amount, outcome->figure.metric.unit).text);
}

const char *
interval_text(const struct outcome *outcome)
{
   const struct change *change = &outcome->change;
   if (!outcome->is_compared || change->is_exact || change->is_gross ||
       (!isfinite(change->low) && !isfinite(change->high)))
      return "";
   if (!isfinite(change->low))
      return text_printf("at most %s", amount_text(outcome, change->high));
   if (!isfinite(change->high))
      return text_printf("at least %s", amount_text(outcome, change->low));
   return text_printf("%s to %s", amount_text(outcome, change->low),
                      amount_text(outcome, change->high));
}

const char *
limit_text(const struct outcome *outcome)
{
   const double allowed = outcome->change.allowed;
   return amount_text(outcome,
                      outcome->criterion.higher_is_better ? -allowed : allowed);
}

/* Returns the names of the metrics that got this answer, as one text, or NULL
 * if there are none. */
static const char *
names_with(const struct gate *gate, enum answer answer)
{
   g_autoptr(GPtrArray) metrics = g_ptr_array_new();
   FOR_EACH(const struct scene, scene, gate->scenes) {
      FOR_EACH(struct outcome, outcome, scene->outcomes) {
         struct metric *metric = &outcome->figure.metric;
         if (outcome_is(outcome, answer) &&
             metrics_find(metrics, metric->symbol) == NONE)
            g_ptr_array_add(metrics, metric);
      }
   }
   return metrics->len
             ? text_printable(metrics_join(metrics, NAMES_IN_HEADLINE))
             : NULL;
}

const char *
reasons_headline(const struct gate *gate)
{
   const double limit = gate->options->limit_percent;
   if (!gate_options_has_limit(gate->options))
      return gate->answer == ANSWER_PASS
                ? "Changes from before to after, with no limit to judge them by"
                : "CANNOT TELL: the runs cannot be compared";
   if (gate->answer == ANSWER_PASS)
      return text_printf("PASS: nothing that was judged got worse by more than "
                         "the limit of %g%%",
                         limit);
   if (gate->answer == ANSWER_FAIL)
      return text_printf("FAIL: %s got worse by more than %g%%",
                         names_with(gate, ANSWER_FAIL), limit);

   const char *open = names_with(gate, ANSWER_CANNOT_TELL);
   return gate->doubts->len || !open
             ? "CANNOT TELL: the runs are incomplete, or cannot be compared"
             : text_printf(
                  "CANNOT TELL: the runs do not show whether %s got worse by "
                  "more than %g%%",
                  open, limit);
}

static const char *
in_scene(const struct scene *scene)
{
   return scene->name ? text_printf("in '%s', ", scene->name) : "";
}

static void
add_growth(GPtrArray *sentences, const struct scene *scene, const char *subject,
           const char *unit, const double values[2], const char *evidence)
{
   const double percent =
      100 * (values[AFTER] - values[BEFORE]) / fabs(values[BEFORE]);
   sentence_add(sentences, "%s%s went from %s to %s%s", in_scene(scene),
                subject, value_text(values[BEFORE], unit),
                value_text(values[AFTER], unit),
                evidence[0]         ? text_printf(" (%s)", evidence)
                : isfinite(percent) ? text_printf(" (%+.1f%%)", percent)
                                    : "");
}

static void
add_shader_failures(GPtrArray *sentences, const struct scene *scene)
{
   const struct shader_changes *shaders = &scene->shaders;
   for (unsigned i = 0; i < STATISTIC_COUNT; i++) {
      FOR_EACH(const struct shader_change, shader, shaders->items) {
         if (shader->fails[i] && sentences->len <= MOST_OF_A_KIND)
            add_growth(
               sentences, scene,
               text_printf("the %s of %s", statistic_names[i],
                           shader_change_name(shader)),
               statistic_names[i],
               (double[]){shader->values[BEFORE][i], shader->values[AFTER][i]},
               "");
      }
      if (shaders->are_known && shaders->changes[i].answer == ANSWER_FAIL)
         add_growth(sentences, scene,
                    text_printf("the %s of all shaders", statistic_names[i]),
                    statistic_names[i], shaders->totals[i].values, "");
   }
}

static void
add_failures(GPtrArray *sentences, const struct scene *scene)
{
   add_shader_failures(sentences, scene);
   FOR_EACH(const struct outcome, outcome, scene->outcomes) {
      const struct metric *metric = &outcome->figure.metric;
      if (outcome_is(outcome, ANSWER_FAIL) &&
          outcome->figure.kind != FIGURE_OF_SHADERS)
         add_growth(sentences, scene, metric->symbol, metric->unit,
                    outcome->change.medians,
                    outcome->change.is_gross
                       ? "in every pair of runs over twice what the limit "
                         "allows, which noise does not explain"
                       : interval_text(outcome));
   }
}

/* Whether a metric's result is "cannot tell" because the profiler's overhead
 * could hide a slowdown, and not because of noise. More runs would then not
 * help. */
static bool
is_open_for_overhead(const struct outcome *outcome)
{
   const struct change *change = &outcome->change;
   return isfinite(change->high) &&
          (change->high <= change->allowed || !change->pairs_needed) &&
          outcome->criterion.overhead_share > NOTABLE_OVERHEAD;
}

static void
add_open_figures(GPtrArray *sentences, const struct scene *scene)
{
   const unsigned pairs = scene_pair_count(scene);
   FOR_EACH(const struct outcome, outcome, scene->outcomes) {
      if (!outcome_is(outcome, ANSWER_CANNOT_TELL))
         continue;
      const unsigned needed = outcome->change.pairs_needed;
      if (is_open_for_overhead(outcome))
         sentence_add(
            sentences,
            "%sthe profiler's own overhead is %.0f%% of the frame time, "
            "which could hide a slowdown. Measure with --per frame",
            in_scene(scene), 100 * outcome->criterion.overhead_share);
      else if (!interval_text(outcome)[0])
         sentence_add(sentences,
                      "%s%s too few to tell a change of time from noise",
                      in_scene(scene),
                      pairs == 1 ? "one run of each side is"
                                 : text_printf("%u pairs of runs are", pairs));
      else
         sentence_add(
            sentences, "%s%s changed by %s, and its limit is %s. %s",
            in_scene(scene), outcome->figure.metric.symbol,
            interval_text(outcome), limit_text(outcome),
            needed ? text_printf("About %u pairs of runs would settle it, "
                                 "instead of %u",
                                 needed, pairs)
                   : "It is too near the limit for more runs to settle it");
   }
}

static void
move_some(GPtrArray *reasons, GPtrArray *sentences)
{
   for (unsigned i = 0; i < MIN(sentences->len, MOST_OF_A_KIND); i++)
      g_ptr_array_add(reasons, sentences->pdata[i]);
   if (sentences->len > MOST_OF_A_KIND)
      list_add_text(reasons, "further reasons of this kind are left out");
   g_ptr_array_set_size(sentences, 0);
}

GPtrArray *
reasons_list(const struct gate *gate)
{
   GPtrArray *reasons = list_new(gate->pool, NULL);
   GPtrArray *some = list_new(gate->pool, NULL);
   FOR_EACH(const struct scene, scene, gate->scenes)
      add_failures(some, scene);
   move_some(reasons, some);
   g_ptr_array_extend(some, gate->doubts, NULL, NULL);
   move_some(reasons, some);
   if (gate->answer != ANSWER_CANNOT_TELL || gate->doubts->len)
      return reasons;

   FOR_EACH(const struct scene, scene, gate->scenes)
      add_open_figures(some, scene);
   move_some(reasons, some);
   list_add_text(
      reasons, "to settle it, %s, or name fewer metrics with -c",
      gate->runs_programs
         ? "give a longer --max-time, use a machine with less other work"
         : text_printf("let 'crocus-perf compare' run both programs, or give "
                       "diff more runs of each side (at least %d, taken "
                       "alternately)",
                       USUAL_LEAST_PAIRS));
   return reasons;
}
