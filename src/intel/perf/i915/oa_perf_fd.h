/* SPDX-License-Identifier: MIT */

/* Opens, reads and closes the file descriptor of an i915 perf stream. */

#ifndef OA_PERF_FD_H
#define OA_PERF_FD_H

#include <stddef.h>

#include "oa_kernel.h"

/* How many counter reports fit in the kernel's 16 MiB buffer for the i915 perf
 * stream, which overflows if nobody reads it. At our default sampling period,
 * the periodic reports alone fill it in 5.7 minutes on the largest Haswell GPUs
 * (GT3), in 23 minutes on Haswell GT2, and in 7 to 12 minutes on Gen9 and
 * Gen11.
 */
#define OA_BUFFER_REPORTS 65536

/* The GPU context for which an i915 perf stream is opened. The kernel calls
 * this filtering.
 */
struct oa_filter {
   /* Identifies the context, and unlike context_id is never reused; 0 if the
    * stream is for the whole GPU.
    */
   uint64_t key;

   int drm_fd; /* the DRM file that the context belongs to */
   uint32_t context_id;
};

struct oa_perf_params {
   /* The index of the metric set, which is uploaded if necessary. OA_NO_SET
    * means the set that Intel's Metrics Discovery library has uploaded.
    */
   int set;

   /* The counter hardware (the OA unit) writes a report every (2 << exponent)
    * timestamp ticks.
    */
   unsigned exponent;

   struct oa_filter filter;
   /* Open the i915 perf stream without periodic reports. This is the only kind
    * of stream that Gen12 allows without privilege. It leaves the counter unit
    * for the whole GPU switched off, so that unit's programmable (B and C)
    * counters cannot be measured.
    */
   bool without_samples;
};

/*
 * Opens an enabled, non-blocking i915 perf stream, and waits until the GPU has
 * been programmed with the metric set.
 *
 * On Gen12 the GPU context in params->filter must be idle. If it is busy and
 * the GPU's GuC firmware does the scheduling, the kernel gives up after half a
 * second, and frees a page that the GPU will still write to. This function then
 * returns OA_STATUS_BUSY. It does not retry, because each such failure risks
 * corrupting memory.
 */
enum oa_status oa_perf_open(const struct oa_kernel *kernel,
                            const struct oa_device *device,
                            const struct oa_perf_params *params, int *fd);

/* Reads whole records from an i915 perf stream without waiting, and returns
 * their size in bytes. If the kernel's buffer has overflowed, the read makes
 * the kernel restart the counter hardware.
 */
size_t oa_perf_read(int fd, void *records, size_t room_B);

/* Sleeps until the i915 perf stream may have records, or for timeout_ms.
 * Returns false if a signal interrupted the wait.
 */
bool oa_perf_wait(int fd, int timeout_ms);

/* Closes the i915 perf stream. That turns the counter hardware off at once,
 * even if the GPU still has MI_REPORT_PERF_COUNT commands queued.
 */
void oa_perf_close(int fd);

#endif
