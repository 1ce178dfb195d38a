/* SPDX-License-Identifier: MIT */

/* The i915 kernel driver's side: sysfs, metric set uploads, opening a stream.
 */

#ifndef OA_KERNEL_H
#define OA_KERNEL_H

#include "hw/oa_device.h"
#include "metrics/oa_status.h"

#define OA_GUID_LENGTH 36

/* The kernel's buffer, which overflows if nobody reads. */
#define OA_STREAM_REPORTS 65536

struct oa_kernel {
   int drm_fd;
   int card; /* N of cardN, the same for all of a GPU's nodes, or -1 */
   char card_path[80]; /* its sysfs folder */
};

/* Borrows drm_fd. */
void oa_kernel_init(struct oa_kernel *kernel, int drm_fd);

/* A file of the card that holds a frequency, such as "gt_max_freq_mhz"; 0 if it
 * cannot be read.
 */
uint64_t oa_kernel_frequency_hz(const struct oa_kernel *kernel,
                                const char *file);

/* Fills in the device, with its clocks from sysfs. */
void oa_kernel_describe(const struct oa_kernel *kernel,
                        const struct intel_device_info *info,
                        struct oa_device *device);

bool oa_kernel_read_ticks(const struct oa_kernel *kernel, uint64_t *ticks);

/* Whether this process may upload sets and watch the whole GPU:
 * OA_STATUS_EXACT, OA_STATUS_DENIED or OA_STATUS_REFUSED.
 */
enum oa_status oa_kernel_privilege(const struct oa_kernel *kernel);

/* The id under which the kernel holds that set now, or 0. */
uint64_t oa_kernel_config_id(const struct oa_kernel *kernel, const char *guid);

/* Succeeds if the kernel then holds the set, whoever uploaded it. Other
 * registers under the set's GUID are replaced.
 */
enum oa_status oa_kernel_upload(const struct oa_kernel *kernel,
                                const struct oa_device *device, int set);

struct oa_stream_request {
   int set;           /* uploaded if need be; OA_NO_SET: someone else's guid */
   const char *guid;  /* only with OA_NO_SET */
   unsigned exponent; /* a report every 2 << exponent ticks */
   bool one_context;
   uint32_t context_id; /* of drm_fd */
};

/* Opens an enabled, non-blocking stream. Waits until the GPU has the set. */
enum oa_status oa_kernel_open_stream(const struct oa_kernel *kernel,
                                     const struct oa_device *device,
                                     const struct oa_stream_request *request,
                                     int *stream_fd);

#endif
