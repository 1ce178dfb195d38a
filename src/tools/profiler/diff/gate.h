/* SPDX-License-Identifier: MIT */

/*
 * The comparison of a baseline with a candidate. Start reading diff/ here.
 *
 * A gate exists to stop regressions, so it has three answers. It passes only
 * what is shown to be within the limit, fails only what is shown to be beyond
 * it, and otherwise says that it cannot tell, and what would settle the matter.
 *
 * `diff` fills a gate from saved profiles, and `compare` from programs that it
 * runs itself. From there on they share all code:
 *
 *    profile -> side: the figures of each run, and the costs of its parts
 *    two sides -> scene: each figure's change over the pairs of runs (change.h)
 *    scenes -> gate: the answer, with its reasons
 *    gate -> document -> text, Markdown or HTML; or gate -> JSON
 */

#pragma once

#include "gate_options.h"
#include "scenes.h"

struct gate {
   const struct gate_options *options;
   GPtrArray *scenes;
   GPtrArray
      *standing_doubts; /* sentences from the caller, which forbid a pass */
   bool runs_programs;  /* it belongs to `compare` */

   /* gate_judge() sets these. The lists last until it is called again. */
   GPtrArray *pool;
   enum answer answer; /* without a limit, it passes unless a name is unknown */
   GPtrArray *doubts;  /* sentences: why it cannot pass, other than noise */
   GPtrArray *remarks; /* sentences: what the user should know beside that */
};

void gate_init(struct gate *gate, const struct gate_options *options);
void gate_clear(struct gate *gate);

/* Judges the runs that the scenes have so far. With `is_final`, no more follow.
 */
void gate_judge(struct gate *gate, bool is_final);

/* Whether -c takes this name although `run` measures nothing by that name. */
bool gate_derives(const char *name);

static inline bool
outcome_is(const struct outcome *outcome, enum answer answer)
{
   return outcome->is_judged && outcome->is_compared &&
          outcome->change.answer == answer;
}
