/* SPDX-License-Identifier: MIT */

/* The file descriptor of an i915 perf stream. */

#ifndef OA_PERF_FD_H
#define OA_PERF_FD_H

#include <stddef.h>

#include "oa_kernel.h"

/* The kernel's buffer, which overflows if nobody reads. */
#define OA_BUFFER_REPORTS 65536

/* The context that a stream is filtered on. */
struct oa_filter {
   uint64_t key; /* unlike the id, never reused; 0: there is no filter */
   int drm_fd;   /* the file that the context belongs to */
   uint32_t context_id;
};

struct oa_perf_params {
   /* Uploaded if need be. OA_NO_SET stands for Metrics Discovery's own. */
   int set;
   unsigned exponent; /* a report every 2 << exponent ticks */
   struct oa_filter filter;
   /* Gen12's only stream that needs no privilege. It has no reports, and
    * leaves the global unit off.
    */
   bool without_samples;
};

/* Opens an enabled, non-blocking stream. Waits until the GPU has the set.
 *
 * On Gen12 the filtered context must be idle. Under the GuC, the kernel gives
 * up on a busy one after half a second, and frees a page that the GPU has yet
 * to write. So such an open fails with OA_STATUS_BUSY, and is never repeated
 * here.
 */
enum oa_status oa_perf_open(const struct oa_kernel *kernel,
                            const struct oa_device *device,
                            const struct oa_perf_params *params, int *fd);

/* Takes whole records without waiting, and returns their size. After an
 * overflow it makes the kernel restart the OA unit.
 */
size_t oa_perf_read(int fd, void *records, size_t room_B);

/* Sleeps until there may be records. False if a signal came. */
bool oa_perf_wait(int fd, int timeout_ms);

/* Turns the OA unit off at once, whatever the GPU has queued. */
void oa_perf_close(int fd);

#endif
