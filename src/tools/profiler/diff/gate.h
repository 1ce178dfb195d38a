/* SPDX-License-Identifier: MIT */

/*
 * This folder compares a baseline, the program before a change, with a
 * candidate, the program after it. With a limit, the comparison is a gate for
 * continuous integration.
 *
 * A gate exists to stop regressions, so it has three answers. It passes only
 * what is shown to be within the limit, fails only what is shown to be beyond
 * it, and otherwise says that it cannot tell, and what would settle the matter.
 *
 * `diff` fills a gate from saved profiles, and `compare` from programs that it
 * runs itself. From there on they share all code:
 *
 * 1. Each run is reduced to a few figures, such as its mean frame time, and to
 *    the costs of its parts, such as its shader programs (side.h).
 * 2. The two sides' runs of one workload form a scene (scenes.h), in which each
 *    figure is judged over pairs of runs (change.h).
 * 3. The gate combines those answers with its doubts: the reasons why the runs
 *    prove nothing, such as a crash (comparability.h).
 * 4. The result is put into words once, for all formats (document.h).
 */

#pragma once

#include "gate_options.h"
#include "scenes.h"

struct gate {
   const struct gate_options *options;
   GPtrArray *scenes;
   bool runs_programs; /* the subcommand is `compare`, and not `diff` */

   /* Sentences that say why the comparison must not pass, such as a crash. The
    * code that calls gate_judge() adds them here, and each gate_judge() copies
    * them into `doubts`, which it rebuilds. */
   GPtrArray *standing_doubts;

   /* gate_judge() sets the remaining members. `pool` owns their lists, which
    * last until the next call. */
   GPtrArray *pool;
   /* The result of the whole comparison. Without --fail-above there is no
    * limit, so it is ANSWER_PASS unless there is nothing to compare, or a
    * metric that the user named is unknown or has no values. */
   enum answer answer;
   /* Sentences that say why the runs prove nothing, such as a crash or a
    * missing metric. If --fail-above is given, any such sentence keeps the
    * comparison from passing. */
   GPtrArray *doubts;
   /* Warnings, as sentences, that do not change the answer. */
   GPtrArray *remarks;
};

void gate_init(struct gate *gate, const struct gate_options *options);
void gate_clear(struct gate *gate);

/* Compares the runs before and after the change that gate->scenes holds so far,
 * and sets gate->answer. It may be called again after adding runs. `is_final`
 * says that no more will follow. A time that is too noisy to judge then still
 * fails if it grew very much, and otherwise gets an estimate of how many runs
 * would settle it. */
void gate_judge(struct gate *gate, bool is_final);

/* Whether a name given to -c, such as "p99", refers to a value that the
 * comparison computes itself, and not to a counter that must be measured. */
bool gate_derives(const char *name);

static inline bool
outcome_is(const struct outcome *outcome, enum answer answer)
{
   return outcome->is_judged && outcome->is_compared &&
          outcome->change.answer == answer;
}
