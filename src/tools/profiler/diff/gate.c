/* SPDX-License-Identifier: MIT */

#include "gate.h"

#include <inttypes.h>

#include "common/nearest.h"
#include "comparability.h"

/* A warning names at most this many metrics, and counts the others. */
#define LISTED_NAMES 12

void
gate_init(struct gate *gate, const struct gate_options *options)
{
   *gate = (struct gate){
      .options = options,
      .scenes = g_ptr_array_new_with_free_func(scene_free),
      .standing_doubts = g_ptr_array_new(),
      .pool = pool_new(),
   };
}

void
gate_clear(struct gate *gate)
{
   g_ptr_array_unref(gate->pool);
   g_ptr_array_unref(gate->standing_doubts);
   g_ptr_array_unref(gate->scenes);
}

bool
gate_derives(const char *name)
{
   static const char *const of_frame_times[] = {
      FIGURE_FRAME_TIME, FIGURE_P99,          FIGURE_SLOWEST_FRAME,
      FIGURE_HITCHES,    FIGURE_ELAPSED_TIME, NULL};
   g_autofree char *lower = g_ascii_strdown(name, -1);
   return g_strv_contains(of_frame_times, lower) ||
          g_strv_contains(statistic_names, lower) ||
          g_str_has_prefix(lower, KERNEL_PREFIX) ||
          g_str_has_suffix(lower, "_kernels") ||
          g_str_has_suffix(lower, "_transfers");
}

/* Whether `name`, as given to an option such as -c, refers to the compared
 * value `figure`. "gpu_time" also refers to the total times of kernels and
 * transfers, because those are sums of gpu_time. */
static bool
is_called(const struct figure *figure, const char *name)
{
   return g_ascii_strcasecmp(figure->metric.symbol, name) == 0 ||
          g_ascii_strcasecmp(figure->metric.name, name) == 0 ||
          (figure->kind == FIGURE_OF_QUEUES &&
           g_ascii_strcasecmp("gpu_time", name) == 0);
}

static bool
is_among(const struct figure *figure, const GPtrArray *names)
{
   FOR_EACH(const char, name, names) {
      if (is_called(figure, name))
         return true;
   }
   return false;
}

/* Whether the value named `symbol` matters enough in any run that, by default,
 * its growth fails the comparison. All runs are checked, because a compute
 * kernel may be costly only after the change. */
static bool
is_ever_a_cost(const struct scene *scene, const char *symbol)
{
   for (unsigned side = BEFORE; side <= AFTER; side++) {
      FOR_EACH(const struct run, run, scene->sides[side].runs) {
         const struct figure *figure = run_figure(run, symbol);
         if (figure && figure->is_cost)
            return true;
      }
   }
   return false;
}

/* Whether the compared value `figure` is exactly the same in the runs before
 * and after the change. Two measured times never agree to the nanosecond, so if
 * they do, the user gave the same profile twice, and the caller can treat the
 * value as free of noise. Counts of events, such as slow frames, can agree by
 * chance, so for them the frame times are compared instead. */
static bool
is_one_measurement(const struct scene *scene, const struct figure *figure)
{
   const char *symbol =
      figure->noise == NOISE_EVENTS ? FIGURE_FRAME_TIME : figure->metric.symbol;
   const struct side *sides = scene->sides;
   bool is_one = sides[BEFORE].runs->len == sides[AFTER].runs->len;
   for (unsigned i = 0; is_one && i < sides[BEFORE].runs->len; i++) {
      const struct figure *old =
         run_figure(side_run(&sides[BEFORE], i), symbol);
      const struct figure *new = run_figure(side_run(&sides[AFTER], i), symbol);
      is_one = old && new && old->value == new->value;
   }
   return is_one;
}

static void
add_outcome(const struct gate *gate, struct scene *scene,
            const struct figure *figure)
{
   const struct gate_options *options = gate->options;
   const bool is_named = is_among(figure, options->names);
   if (options->names->len && !is_named)
      return;

   /* By default, some times, such as the slowest frame's, may exceed the limit
    * in percent by a fixed amount that is too small to notice. A time that the
    * user names with -c gets no such tolerance. A count of events always keeps
    * its tolerance. */
   const bool has_tolerance = !is_named || figure->noise == NOISE_EVENTS;
   const bool is_judged =
      is_named || is_ever_a_cost(scene, figure->metric.symbol);
   const struct outcome outcome = {
      .figure = *figure,
      .criterion =
         {
            .noise =
               is_one_measurement(scene, figure) ? NOISE_NONE : figure->noise,
            .limit_percent = is_judged ? options->limit_percent : NAN,
            .tolerance = has_tolerance ? figure->tolerance : 0,
            .higher_is_better =
               figure->is_rate || is_among(figure, options->higher_is_better),
            .overhead_share = figure->overhead_share,
         },
      .change = {{NAN, NAN},
                 {NAN, NAN},
                 NAN,
                 .low = NAN,
                 .high = NAN,
                 .answer = ANSWER_CANNOT_TELL},
      .is_judged = is_judged,
   };
   list_add(scene->outcomes, outcome);
   if (g_str_equal(figure->metric.symbol, FIGURE_FRAME_TIME) &&
       gate_options_has_limit(options) && outcome.criterion.noise == NOISE_NONE)
      sentence_add(gate->remarks,
                   "both sides have exactly the same frame times. "
                   "Check that they are not the same profile");
}

/* Chooses the values to compare, such as the frame time, and adds an entry to
 * scene->outcomes for each. The chosen values are those that occur in any run
 * before the change. If the user gave -c, only the named ones among them are
 * chosen. Without -c, a warning names the values that exist only after the
 * change. */
static void
choose_figures(struct gate *gate, struct scene *scene)
{
   g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
   g_autoptr(GPtrArray) new = g_ptr_array_new();
   scene->outcomes = list_new(gate->pool, g_free);
   for (unsigned side = BEFORE; side <= AFTER; side++) {
      FOR_EACH(const struct run, run, scene->sides[side].runs) {
         FOR_EACH(struct figure, figure, run->figures) {
            if (!g_hash_table_add(seen, (char *)figure->metric.symbol))
               continue;
            if (side == BEFORE)
               add_outcome(gate, scene, figure);
            else
               g_ptr_array_add(new, &figure->metric);
         }
      }
   }
   if (new->len && !gate->options->names->len)
      sentence_add(gate->remarks,
                   "these metrics are only in %s, and are not compared: %s",
                   (char *)scene->sides[AFTER].sources->pdata[0],
                   metrics_join(new, LISTED_NAMES));
}

/* Returns the run's value of `metric`. If there is no usable one, it adds the
 * reason to `sentences` and returns NULL. If only some frames lack a value, it
 * returns the value but still adds a sentence, because a missing frame may be
 * the very one that got slower. */
static const struct figure *
usable_figure(const struct run *run, const struct metric *metric,
              GPtrArray *sentences)
{
   const char *symbol = metric->symbol;
   const struct figure *figure = run_figure(run, symbol);
   if (!figure) {
      sentence_add(sentences,
                   "%s has no metric '%s'. Measure both sides alike, or name "
                   "other metrics with -c",
                   run->source, symbol);
   } else if (!metrics_agree(metric, &figure->metric)) {
      sentence_add(
         sentences,
         "'%s' is not compared, since its expressions differ: it is %s in the "
         "first profile, and %s in %s",
         symbol, metric->expression ? metric->expression : "a counter",
         figure->metric.expression ? figure->metric.expression : "a counter",
         run->source);
   } else if (isnan(figure->value)) {
      sentence_add(sentences,
                   "%s has no value of '%s'. Measure again, or name other "
                   "metrics with -c",
                   run->source, symbol);
   } else {
      if (figure->missing_frames)
         sentence_add(sentences,
                      "%s has no value of '%s' in %" PRId64 " of %" PRId64
                      " frames. Measure again, or name other metrics with -c",
                      run->source, symbol, figure->missing_frames,
                      run->frame_count);
      return figure;
   }
   return NULL;
}

/* One metric's value in a run, or its mean over a group of runs. `to_lost_ns`
 * is how much longer a run gets if `value` grows by 1, or NaN if that is
 * unknown. */
struct reading {
   double value;
   double duration_ns;
   double to_lost_ns;
};

/* `side` holds the runs before a change, or those after it. This divides them
 * into `group_count` groups, and returns the metric's mean in the group at
 * index `group`. That lets unequal numbers of runs before and after form pairs
 * in which each run counts exactly once. Missing values are reported in
 * `sentences`. */
static struct reading
read_group(const struct side *side, size_t group, size_t group_count,
           const struct metric *metric, GPtrArray *sentences)
{
   const size_t first = group * side->runs->len / group_count;
   const size_t end = (group + 1) * side->runs->len / group_count;
   const double count = (double)(end - first);
   struct reading mean = {0};
   for (size_t i = first; i < end; i++) {
      const struct run *run = side_run(side, i);
      const struct figure *figure = usable_figure(run, metric, sentences);
      mean.value += figure ? figure->value : NAN;
      mean.to_lost_ns += figure ? figure->to_lost_ns : NAN;
      mean.duration_ns += run->duration_ns;
   }
   return (struct reading){mean.value / count, mean.duration_ns / count,
                           mean.to_lost_ns / count};
}

/* Sets, in outcome->change, the median and the spread of the compared value for
 * the runs before the change, and for those after it. The statistical test may
 * have averaged runs in groups, to get equally many values before and after.
 * The reported median and spread are computed from the individual runs
 * instead. */
static void
describe_runs(const struct scene *scene, struct outcome *outcome)
{
   for (unsigned side = BEFORE; side <= AFTER; side++) {
      g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
      FOR_EACH(const struct run, run, scene->sides[side].runs) {
         const struct figure *figure =
            run_figure(run, outcome->figure.metric.symbol);
         if (figure && !isnan(figure->value))
            g_array_append_val(values, figure->value);
      }
      change_describe_side(&outcome->change, side, (double *)values->data,
                           values->len);
   }
   if (!outcome->is_compared)
      outcome->change.percent = NAN;
}

static void
compare_figure(struct gate *gate, const struct scene *scene,
               struct outcome *outcome)
{
   const struct metric *metric = &outcome->figure.metric;
   const bool was_never_measured =
      !outcome->is_judged && isnan(outcome->figure.value);
   GPtrArray *sentences = outcome->is_judged   ? gate->doubts
                          : was_never_measured ? list_new(gate->pool, NULL)
                                               : gate->remarks;

   const unsigned count = scene_pair_count(scene);
   g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(struct pair));
   for (unsigned i = 0; i < count; i++) {
      const struct reading old =
         read_group(&scene->sides[BEFORE], i, count, metric, sentences);
      const struct reading new =
         read_group(&scene->sides[AFTER], i, count, metric, sentences);
      const struct pair pair = {
         {old.value, new.value},
         isnan(old.to_lost_ns)
            ? new.duration_ns - old.duration_ns
            : (new.value - old.value) * fmin(old.to_lost_ns, new.to_lost_ns),
      };
      if (!isnan(old.value + new.value))
         g_array_append_val(pairs, pair);
   }

   outcome->is_compared = pairs->len > 0;
   if (outcome->is_compared)
      outcome->change = change_judge((struct pair *)pairs->data, pairs->len,
                                     &outcome->criterion);
   describe_runs(scene, outcome);
}

/* Compares the shader compiler's statistics before and after the change. Only
 * those that the user names with -c can fail the comparison. If a counter has
 * the same name, such as "spills", -c means that counter instead. */
static void
compare_shaders(struct gate *gate, struct scene *scene)
{
   const struct gate_options *options = gate->options;
   struct outcome outcomes[STATISTIC_COUNT];
   double limits_percent[STATISTIC_COUNT];
   for (unsigned i = 0; i < STATISTIC_COUNT; i++) {
      const char *name = statistic_names[i];
      outcomes[i] = (struct outcome){{{name, name, name}, FIGURE_OF_SHADERS}};
      outcomes[i].is_judged =
         is_among(&outcomes[i].figure, options->names) &&
         !run_figure(side_run(&scene->sides[BEFORE], 0), name);
      limits_percent[i] = outcomes[i].is_judged ? options->limit_percent : NAN;
   }

   scene->shaders = shaders_compare(scene->sides, limits_percent, gate->pool);
   for (unsigned i = 0; i < STATISTIC_COUNT; i++) {
      outcomes[i].is_compared = scene->shaders.are_known;
      outcomes[i].change =
         scene->shaders.are_known
            ? scene->shaders.changes[i]
            : (struct change){{NAN, NAN}, .percent = NAN, .is_exact = true};
      if (scene->shaders.fails[i])
         outcomes[i].change.answer = ANSWER_FAIL;
      if (outcomes[i].is_judged)
         list_add(scene->outcomes, outcomes[i]);
   }
}

static void
note_what_was_judged(struct gate *gate, const struct scene *scene)
{
   g_autoptr(GPtrArray) modelled = g_ptr_array_new();
   bool has_judged = false;
   FOR_EACH(struct outcome, outcome, scene->outcomes) {
      has_judged |= outcome->is_judged;
      if (outcome->is_judged &&
          outcome->figure.metric.origin == ORIGIN_MODELLED)
         g_ptr_array_add(modelled, &outcome->figure.metric);
   }
   if (!gate_options_has_limit(gate->options))
      return;
   if (modelled->len)
      sentence_add(gate->remarks,
                   "the simulated device has only modelled these metrics, "
                   "so they may miss a change: %s",
                   metrics_join(modelled, LISTED_NAMES));
   if (!has_judged)
      sentence_add(gate->doubts,
                   "%s has no metric that is judged by default. Name the "
                   "metrics to judge with -c",
                   side_name(&scene->sides[BEFORE]));
}

/* Returns whether a name that the user gave with -c or --higher-is-better
 * refers to a value that can be compared. If the name is unknown, this also
 * adds a sentence to gate->doubts, which keeps the comparison from passing. */
static bool
check_name(struct gate *gate, const char *name)
{
   g_autoptr(GPtrArray) known = g_ptr_array_new();
   const char *lacking = NULL;
   FOR_EACH(const struct scene, scene, gate->scenes) {
      FOR_EACH(const struct outcome, outcome, scene->outcomes) {
         if (is_called(&outcome->figure, name))
            return outcome->is_compared;
      }
      const struct run *run = side_run(&scene->sides[BEFORE], 0);
      FOR_EACH(const struct figure, figure, run->figures) {
         if (is_called(figure, name))
            return true;
         g_ptr_array_add(known, (char *)figure->metric.symbol);
      }
      lacking = run->source;
   }

   for (unsigned i = 0; i < STATISTIC_COUNT; i++)
      g_ptr_array_add(known, (char *)statistic_names[i]);
   g_autofree char *hint = nearest_hint(name, known);
   if (lacking)
      sentence_add(gate->doubts, "%s has no metric '%s'%s", lacking, name,
                   hint);
   return false;
}

static enum answer
find_answer(struct gate *gate)
{
   bool knows_names = true;
   FOR_EACH(const char, name, gate->options->names)
      knows_names &= check_name(gate, name);
   FOR_EACH(const char, name, gate->options->higher_is_better)
      knows_names &= check_name(gate, name);
   if (!gate_options_has_limit(gate->options))
      return knows_names && gate->scenes->len ? ANSWER_PASS
                                              : ANSWER_CANNOT_TELL;

   bool is_open = gate->doubts->len || !gate->scenes->len;
   FOR_EACH(const struct scene, scene, gate->scenes) {
      FOR_EACH(const struct outcome, outcome, scene->outcomes) {
         if (outcome_is(outcome, ANSWER_FAIL))
            return ANSWER_FAIL;
         is_open |= outcome->is_judged && !outcome_is(outcome, ANSWER_PASS);
      }
   }
   return is_open ? ANSWER_CANNOT_TELL : ANSWER_PASS;
}

void
gate_judge(struct gate *gate, bool is_final)
{
   g_ptr_array_set_size(gate->pool, 0);
   gate->doubts = list_new(gate->pool, NULL);
   gate->remarks = list_new(gate->pool, NULL);
   g_ptr_array_extend(gate->doubts, gate->standing_doubts, NULL, NULL);

   unsigned noisy_count = 0;
   FOR_EACH(struct scene, scene, gate->scenes) {
      for (unsigned side = BEFORE; side <= AFTER; side++) {
         FOR_EACH(const char, doubt, scene->sides[side].doubts)
            sentence_add(gate->doubts, "%s", doubt);
      }
      choose_figures(gate, scene);
      FOR_EACH(const struct outcome, outcome, scene->outcomes)
         noisy_count +=
            outcome->is_judged && outcome->criterion.noise != NOISE_NONE;
   }

   FOR_EACH(struct scene, scene, gate->scenes) {
      FOR_EACH(struct outcome, outcome, scene->outcomes) {
         outcome->criterion.rival_count = noisy_count;
         outcome->criterion.is_final = is_final;
         compare_figure(gate, scene, outcome);
      }
      compare_shaders(gate, scene);
      comparability_check(scene, gate->doubts, gate->remarks);
      note_what_was_judged(gate, scene);
   }
   gate->answer = find_answer(gate);
}
