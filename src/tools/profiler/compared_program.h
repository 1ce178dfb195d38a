/* SPDX-License-Identifier: MIT */

/* One of the two shell commands or traces that `compare` runs repeatedly. */

#pragma once

#include "diff/side.h"
#include "trace/replay.h"

/* `compare` samples call stacks in only this many runs of each program. Looking
 * up the names of the sampled functions in a large program takes a while after
 * each run, and that time is better spent on further runs. */
#define SAMPLED_PAIRS 2

struct compared_program {
   const char *role; /* "the baseline" or "the candidate" */
   char *operand;
   /* trace.path is NULL if `operand` is a shell command */
   struct trace_file trace;
};

/* What one run of a compared program is for. */
enum purpose {
   FOR_WARM_UP,
   /* To find the shader programs and functions whose cost changed. Such a run
    * does not affect whether the comparison passes. */
   FOR_PARTS,
   /* To decide whether the comparison passes. To keep the overhead low, such a
    * run measures only whole frames, and samples no stacks. */
   FOR_FIGURES,
   /* To serve the purposes of both FOR_PARTS and FOR_FIGURES. Such a run
    * measures in as much detail as the user's options say, by default each
    * draw. */
   FOR_BOTH,
};

struct execution {
   struct request *request; /* the options and counters that all runs share */
   enum purpose purpose;
   struct side *side; /* receives the run's results */
   GPtrArray *doubts; /* receives a sentence if the run goes wrong */
   /* The run is stopped after this time. 0 means no limit. */
   uint64_t longest_ns;
};

enum execution_result {
   EXECUTION_WHOLE,
   /* The run was measured, but the program failed or measurements were lost. */
   EXECUTION_FAULTY,
   EXECUTION_USELESS, /* Nothing was measured, or the run was interrupted. */
};

/* Whether an argument of `compare` names an apitrace file to replay, and not a
 * shell command to run. */
bool operand_is_trace(const char *operand);

/* Runs and analyses the program once, without showing its output. */
enum execution_result
compared_program_run(const struct compared_program *program,
                     const struct execution *execution);
