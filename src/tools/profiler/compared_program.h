/* SPDX-License-Identifier: MIT */

/* One of the two shell commands or traces that `compare` runs repeatedly. */

#pragma once

#include "diff/side.h"
#include "trace/replay.h"

/* Naming the functions of a large program takes a while after each run, and
 * that time is better spent on further pairs. So only this many pairs have
 * their call stacks sampled.
 */
#define SAMPLED_PAIRS 2

struct compared_program {
   const char *role; /* "the baseline" or "the candidate" */
   char *operand;
   struct trace_file trace; /* its path is NULL for a shell command */
};

/* What a run is for. */
enum purpose {
   FOR_WARM_UP,
   FOR_PARTS,   /* to find the shader programs and functions that changed */
   FOR_FIGURES, /* to be judged; it has one row per frame, and no samples */
   FOR_BOTH,
};

struct execution {
   struct request *request; /* the plan that all runs share */
   enum purpose purpose;
   struct side *side;   /* which takes the run's results */
   GPtrArray *doubts;   /* takes a sentence if the run goes wrong */
   uint64_t longest_ns; /* after which the run is stopped; 0 for never */
};

enum execution_result {
   EXECUTION_WHOLE,
   EXECUTION_FAULTY,  /* it was measured, but failed or lost rows */
   EXECUTION_USELESS, /* nothing was measured, or it was interrupted */
};

/* Whether `compare` takes the operand for a trace, and not for a command. */
bool operand_is_trace(const char *operand);

/* Runs and analyses the program once, without showing its output. */
enum execution_result
compared_program_run(const struct compared_program *program,
                     const struct execution *execution);
