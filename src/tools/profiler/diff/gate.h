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
   bool runs_programs; /* it belongs to `compare`, and not to `diff` */

   /* Sentences that the caller adds. Each forbids a pass. */
   GPtrArray *standing_doubts;

   /* gate_judge() sets these. The lists last until it is called again. */
   GPtrArray *pool;
   enum answer answer; /* without a limit, it passes unless a name is unknown */
   GPtrArray *doubts;  /* sentences: why it cannot pass, other than noise */
   GPtrArray *remarks; /* sentences: warnings that do not change the answer */
};

void gate_init(struct gate *gate, const struct gate_options *options);
void gate_clear(struct gate *gate);

/* Judges the runs so far. `is_final` says that no more runs will follow. */
void gate_judge(struct gate *gate, bool is_final);

/* Whether a name in -c is one that the gate works out, and not a counter. */
bool gate_derives(const char *name);

static inline bool
outcome_is(const struct outcome *outcome, enum answer answer)
{
   return outcome->is_judged && outcome->is_compared &&
          outcome->change.answer == answer;
}
