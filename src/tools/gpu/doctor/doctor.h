/* SPDX-License-Identifier: MIT */

/* crocus-perf doctor finds out whether the counters work on this machine, and
 * says what to do if they do not. It has three stages, each of which builds on
 * the one before: checks of the set-up, measurements whose correct result is
 * known, and experiments on hardware behaviour that no source documents. This
 * project's code for reading the counters was developed on a simulator, so
 * doctor ends with a block of text with which a user can report what a real GPU
 * does.
 */

#pragma once

#include "../common.h"

#define NO_KNOWN_FIX                                                           \
   "none is known; please send the block below in a bug report"

enum verdict {
   VERDICT_OK,
   VERDICT_WARNING,
   VERDICT_FAILED,
   VERDICT_SKIPPED,
};

/* What this process is permitted to measure with the GPU's hardware counters.
 * It depends on which kind of i915 perf stream, the descriptor that turns the
 * counters on, the kernel lets the process open.
 */
enum access {
   ACCESS_NONE,

   /* The process may open only a stream for one of its own contexts. Haswell
    * and Gen12 allow that without privilege.
    */
   ACCESS_ONE_CONTEXT,

   ACCESS_WHOLE_GPU,
};

struct doctor {
   struct crocus_perf_device *device;
   const struct crocus_perf_device_info *info;

   /* Builds and submits the small batches of GPU commands that the tests
    * measure. NULL with --quick, or if it could not be created.
    */
   struct runner *runner;

   enum access access;

   /* The configuration of the GPU's counters that the test measurements use:
    * the first that this process is allowed to load, or NULL if there is none.
    */
   const struct crocus_perf_set *set;

   /* The user gave --risk-hang, which allows experiments that may hang the GPU.
    */
   bool risk_hang;

   bool json;
   bool failed;
   json_t *checks;
   json_t *unknowns;
};

/* Records the result of one check, and prints it unless the output is JSON.
 * `format` describes what was found. `cure` tells the user what to do about it,
 * and may be NULL.
 */
void doctor_note(struct doctor *doctor, const char *check, enum verdict verdict,
                 const char *cure, const char *format, ...) CLI_PRINTF(5);

/* Records the result of an experiment on the hardware, for the final summary.
 * `question` is the experiment's name, such as "idle-stops-clock". `answer` is
 * "yes", "no", "unclear" or "not tried", and `format` describes the evidence.
 */
void doctor_answer(struct doctor *doctor, const char *question,
                   const char *answer, const char *format, ...) CLI_PRINTF(4);

static inline const char *
yes_or_no(bool yes)
{
   return yes ? "yes" : "no";
}

void doctor_print_summary(const struct doctor *doctor);

/* Checks the device, the kernel and the user's permissions, and that no other
 * process is using the counters. It also sets doctor->access and doctor->set,
 * which tell the later tests what they may measure.
 */
void doctor_check(struct doctor *doctor);

/* Tests the GPU's timestamp and counters with measurements whose correct result
 * is known, and reports with doctor_note() whether each was right.
 */
void doctor_measure(struct doctor *doctor);

/* On Gen9 and later GPUs, checks that libcrocus-perf's measurement of a batch
 * excludes the time for which another context preempted that batch. It does
 * nothing on older GPUs.
 */
void doctor_try_preemption(struct doctor *doctor);

/* Runs the experiments on undocumented hardware behaviour that apply to this
 * GPU.
 */
void doctor_try_unknowns(struct doctor *doctor);
