/* SPDX-License-Identifier: MIT */

/* One GPU under the i915 kernel driver: its sysfs files and its clock. */

#ifndef OA_KERNEL_H
#define OA_KERNEL_H

#include "hw/oa_device.h"
#include "metrics/oa_status.h"

struct oa_kernel {
   int drm_fd;
   int card; /* N of cardN, the same for all of a GPU's nodes, or -1 */
   char card_path[80]; /* its sysfs folder */
};

/* Borrows drm_fd. */
void oa_kernel_init(struct oa_kernel *kernel, int drm_fd);

/* The number in a file of the card's folder; 0 if it cannot be read, and
 * then errno tells why.
 */
uint64_t oa_kernel_read_number(const struct oa_kernel *kernel,
                               const char *file);

/* The same for a frequency, such as "gt_max_freq_mhz". */
uint64_t oa_kernel_frequency_hz(const struct oa_kernel *kernel,
                                const char *file);

/* Fills in the device, with its clocks from sysfs. */
void oa_kernel_describe(const struct oa_kernel *kernel,
                        const struct intel_device_info *info,
                        struct oa_device *device);

bool oa_kernel_read_ticks(const struct oa_kernel *kernel, uint64_t *ticks);

/* How often the whole GPU has been reset. The kernel tells only a process with
 * CAP_SYS_ADMIN, and leaves out resets of one engine; others get 0.
 */
uint32_t oa_kernel_reset_count(const struct oa_kernel *kernel);

/* Whether a batch of that context has ever been in a GPU hang. */
bool oa_kernel_context_has_hung(int drm_fd, uint32_t context_id);

/* What a failed system call means for a measurement. */
enum oa_status oa_status_of_errno(int error);

/* Whether errno says so. */
bool oa_ran_out_of_descriptors(void);

#endif
