/* SPDX-License-Identifier: MIT */

#include "oa_status.h"

static const struct {
   const char *name;
   const char *explanation;
} statuses[OA_STATUS_COUNT] = {
   [OA_STATUS_EXACT] = {"exact", "Every value is exact."},
   [OA_STATUS_BUSY] =
      {"busy",
       "The OA unit is busy: another measurement in this process uses a "
       "different metric set, or a different context (on Gen12, and on Haswell "
       "without privilege). End and flush that one first, or select counters "
       "of the same set. On Gen12, the context may also have been too busy for "
       "the kernel to set the unit up; if so, measure again."},
   [OA_STATUS_HELD] =
      {"held",
       "The OA unit is busy: another process holds the GPU's only i915 perf "
       "stream. Stop that profiler or recorder, then measure again."},
   [OA_STATUS_DENIED] =
      {"denied",
       "No permission for some or all of the GPU's OA counters. Run 'sudo "
       "sysctl dev.i915.perf_stream_paranoid=0', which lets every local user "
       "watch the whole GPU's counters until the next boot, or give this "
       "program CAP_PERFMON. To measure only rendering on Haswell, or only the "
       "A counters on Gen12, running 'sudo crocus-perf setup' is enough. "
       "Pipeline statistics need no permission."},
   [OA_STATUS_REFUSED] =
      {"refused",
       "The kernel refused the metric set or has no i915 perf support for this "
       "GPU. Use Linux 4.14 or later (on Gen11 and Gen12, 5.8) with /sys "
       "mounted. If you wrote the metric set yourself, check its registers."},
   [OA_STATUS_REPORTS_LOST] =
      {"reports lost",
       "OA reports that this measurement needed were lost or never arrived, so "
       "its counters may have overflowed unnoticed. On Gen12 this happens "
       "whenever one batch runs long enough to overflow one, which can take "
       "less than a "
       "second. Measure again, with less work in one batch, and read results "
       "within a few minutes."},
   [OA_STATUS_COMPUTE_UNCOUNTED] =
      {"compute uncounted",
       "The OA unit counted only rendering, and this measurement included "
       "compute dispatches. On Haswell, run 'sudo sysctl "
       "dev.i915.perf_stream_paranoid=0' or give this program CAP_PERFMON. On "
       "Gen12 the A counters and the GPU clock cannot be read for a dispatch: "
       "select other counters."},
   [OA_STATUS_GPU_RESET] =
      {"gpu reset",
       "The GPU was reset before it finished the measured work. See the "
       "kernel log for the cause, and measure again."},
   [OA_STATUS_NO_MEMORY] =
      {"out of memory",
       "There was no memory for the measurement. Read or delete finished "
       "monitors, and measure again."},
   [OA_STATUS_TOO_LONG] =
      {"too long", "The measurement covers more than 24 hours of GPU time, "
                   "which is too long for its values to be computed exactly. "
                   "Split it into shorter measurements."},
   [OA_STATUS_PREEMPTED] =
      {"preempted",
       "The GPU switched to another context during the measured work, and that "
       "context's work could not be subtracted from some counters. On Gen12 "
       "this affects the counters that are computed from the raw B or C "
       "counters. On Gen9 and Gen11 it can happen in compute batches, when a "
       "second context measures, and when OA reports are lost. Measure less "
       "work at a time, or close other GPU programs."},
   [OA_STATUS_NO_DESCRIPTORS] =
      {"out of descriptors",
       "The program has run out of file descriptors, and the OA counters need "
       "three. Close some files, or raise the limit with 'ulimit -n'."},
   [OA_STATUS_UNREADABLE] =
      {"unreadable", "The GPU returned only zeros when a batch read its global "
                     "B and C counters. Select counters that do not need them, "
                     "or watch the whole GPU with 'crocus-perf top'."},
   [OA_STATUS_SUSPENDED] =
      {"suspended",
       "The machine was suspended during the measurement, or was about to be. "
       "An open i915 perf stream would hang a suspend, so the OA unit was "
       "turned off. Measure again."},
};

const char *
oa_status_name(enum oa_status status)
{
   return statuses[status].name;
}

const char *
oa_status_explanation(enum oa_status status)
{
   return statuses[status].explanation;
}

/* Ranks a failure by how much of the result it loses, from 0 (nothing) to 5
 * (everything).
 */
static unsigned
cost_rank(enum oa_status status, unsigned lost)
{
   if (oa_status_voids_all(status))
      return 5;
   if (lost & OA_INPUT_TIME)
      return 4;
   if (lost & OA_INPUT_SET)
      return 3;
   return lost & ~OA_INPUT_B_C ? 2 : status != OA_STATUS_EXACT;
}

void
oa_outcome_lose(struct oa_outcome *outcome, enum oa_status status,
                unsigned inputs)
{
   if (status == OA_STATUS_EXACT ||
       !(oa_status_voids_all(status) || (inputs & outcome->wanted)))
      return;

   if (cost_rank(status, inputs) > cost_rank(outcome->status, outcome->lost))
      outcome->status = status;
   outcome->lost |= inputs;
}
