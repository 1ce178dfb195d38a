/* SPDX-License-Identifier: MIT */

#include <crocus-perf.h>

#include "spool.h"

#define OWN(status) [(status)-SPOOL_PROGRAM_QUERY]

/* The profiler's own. The others are the driver's. */
static const struct own_status {
   const char *name;
   const char *explanation;
} own_statuses[] = {
   OWN(SPOOL_PROGRAM_QUERY) = {"program query",
                               "The program needed a query that the profiler "
                               "was using, and got it. The other metrics have "
                               "their values."},
   OWN(SPOOL_UNCOUNTABLE) =
      {"uncountable",
       "This context has no pipeline statistics, and a draw's arguments did "
       "not give its vertices or primitives. The other metrics have their "
       "values."},
   OWN(SPOOL_UNMATCHED) =
      {"passes disagree",
       "The replay passes did not draw the same, so the columns come from "
       "different work. Select counters that fit one pass."},
   OWN(SPOOL_DISJOINT) =
      {"disjoint",
       "The GPU's clock jumped or changed its rate, so there is no gpu_time."},
   OWN(SPOOL_REJECTED) =
      {"rejected", "GL refused the call with an error, so it did no work."},
   OWN(SPOOL_OPEN_PRIMITIVE) =
      {"open primitive",
       "A display list ended between glBegin and glEnd, where nothing can be "
       "measured."},
   OWN(SPOOL_UNVERIFIED) =
      {STATUS_UNVERIFIED,
       "The counters are those of a driver that is not ours, and nothing has "
       "checked their values."},
   OWN(SPOOL_INCOMPLETE) =
      {STATUS_INCOMPLETE,
       "Some of the frame's rows were lost, so it has no sums."},
   OWN(SPOOL_NO_RESULT) = {"no result",
                           "The driver gave no value for some of its counters. "
                           "The program or another process may be using them."},
   OWN(SPOOL_COMPILED) =
      {STATUS_COMPILED,
       "The driver compiled while the GPU's timer ran, and the GPU may have "
       "waited for it. So gpu_time is an estimate, off by at most compile_ns."},
};

static const struct own_status *
find_own(uint32_t status)
{
   const uint32_t index = status - SPOOL_PROGRAM_QUERY;
   return index < G_N_ELEMENTS(own_statuses) ? &own_statuses[index] : NULL;
}

const char *
status_name(uint32_t status)
{
   const struct own_status *own = find_own(status);
   return own ? own->name : crocus_perf_status_name(status);
}

const char *
status_explanation(uint32_t status)
{
   const struct own_status *own = find_own(status);
   return own ? own->explanation : crocus_perf_status_explanation(status);
}
