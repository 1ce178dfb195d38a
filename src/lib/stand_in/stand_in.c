/* SPDX-License-Identifier: MIT */

/*
 * Stubs that replace libcrocus-perf when only the profiler is built, because
 * the real library needs Mesa's source. Opening a device or a recording always
 * fails here, so the library's functions that need an open device or recording
 * are never called. They have no stubs; a linker script points them all at
 * stand_in_unreachable().
 */

#include <crocus-perf.h>
#include <stdlib.h>

#include "metrics/oa_status.h"

void stand_in_unreachable(void);

void
stand_in_unreachable(void)
{
   abort();
}

const char *
crocus_perf_last_error(void)
{
   return "this build has only the profiler; for Intel's counters, run "
          "scripts/setup without 'profiler'";
}

const char *
crocus_perf_status_name(enum crocus_perf_status status)
{
   return (unsigned)status < OA_STATUS_COUNT
             ? oa_status_name((enum oa_status)status)
             : "unknown";
}

const char *
crocus_perf_status_explanation(enum crocus_perf_status status)
{
   return (unsigned)status < OA_STATUS_COUNT
             ? oa_status_explanation((enum oa_status)status)
             : crocus_perf_last_error();
}

enum crocus_perf_status
crocus_perf_open(const char *node, struct crocus_perf_device **device)
{
   *device = NULL;
   return CROCUS_PERF_UNSUPPORTED;
}

enum crocus_perf_status
crocus_perf_open_catalog(const char *platform,
                         struct crocus_perf_device **device)
{
   *device = NULL;
   return CROCUS_PERF_UNSUPPORTED;
}

void
crocus_perf_close(struct crocus_perf_device *device)
{
}

enum crocus_perf_status
crocus_perf_recording_open(int fd, uint32_t flags,
                           struct crocus_perf_recording **recording)
{
   *recording = NULL;
   return CROCUS_PERF_UNSUPPORTED;
}
