/* SPDX-License-Identifier: MIT */

/*
 * Reads a GPU's sysfs files, clock and reset counts from the i915 kernel
 * driver.
 */

#ifndef OA_KERNEL_H
#define OA_KERNEL_H

#include "hw/oa_device.h"
#include "metrics/oa_status.h"

struct oa_kernel {
   int drm_fd;

   /* The N of /dev/dri/cardN, which identifies the GPU; -1 if unknown. */
   int card;

   char card_path[80]; /* the card's folder in sysfs */
};

/* Finds the GPU's folder in sysfs. The caller keeps ownership of drm_fd, and
 * must keep it open.
 */
void oa_kernel_init(struct oa_kernel *kernel, int drm_fd);

/* Returns the number in a file of the card's sysfs folder. If the file cannot
 * be read it returns 0, and errno says why.
 */
uint64_t oa_kernel_read_number(const struct oa_kernel *kernel,
                               const char *file);

/* Reads a sysfs file in MHz, such as "gt_max_freq_mhz", and returns Hz; 0 if it
 * cannot be read.
 */
uint64_t oa_kernel_frequency_hz(const struct oa_kernel *kernel,
                                const char *file);

/* Fills in *device from "info" and from the frequency limits in sysfs. */
void oa_kernel_describe(const struct oa_kernel *kernel,
                        const struct intel_device_info *info,
                        struct oa_device *device);

bool oa_kernel_read_ticks(const struct oa_kernel *kernel, uint64_t *ticks);

/* Returns how often the whole GPU has been reset; resets of a single engine are
 * not counted. The kernel gives 0 to a process without CAP_SYS_ADMIN.
 */
uint32_t oa_kernel_reset_count(const struct oa_kernel *kernel);

/* Returns whether a batch of this context was ever running when the GPU hung.
 */
bool oa_kernel_context_has_hung(int drm_fd, uint32_t context_id);

/* Converts the errno of a failed system call to a measurement's status. */
enum oa_status oa_status_of_errno(int error);

bool oa_ran_out_of_descriptors(void);

#endif
