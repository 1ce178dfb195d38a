/* SPDX-License-Identifier: MIT */

/* crocus-perf doctor: checks first, then measurements, then experiments. */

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

/* Which stream this process can have. */
enum access {
   ACCESS_NONE,
   ACCESS_ONE_CONTEXT, /* Haswell's or Gen12's, without privilege */
   ACCESS_WHOLE_GPU,
};

struct doctor {
   struct crocus_perf_device *device;
   const struct crocus_perf_device_info *info;
   struct runner *runner; /* NULL if no batch can be submitted */
   enum access access;
   const struct crocus_perf_set *set; /* one that it can use */

   bool risk_hang; /* the user allows experiments that may hang the GPU */
   bool json;
   bool failed;
   json_t *checks;
   json_t *unknowns;
};

/* findings.c */

/* The cure may be NULL. */
void doctor_note(struct doctor *doctor, const char *check, enum verdict verdict,
                 const char *cure, const char *format, ...) CLI_PRINTF(5);

/* The answer is "yes", "no", "unclear" or "not tried". */
void doctor_answer(struct doctor *doctor, const char *question,
                   const char *answer, const char *format, ...) CLI_PRINTF(4);

static inline const char *
yes_or_no(bool yes)
{
   return yes ? "yes" : "no";
}

void doctor_print_summary(const struct doctor *doctor);

/* checks.c. Finds out "access" and "set". */
void doctor_check(struct doctor *doctor);

/* measurements.c */
void doctor_measure(struct doctor *doctor);

/* preemption.c */
void doctor_try_preemption(struct doctor *doctor);

/* unknowns.c */
void doctor_try_unknowns(struct doctor *doctor);
