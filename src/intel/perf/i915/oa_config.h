/* SPDX-License-Identifier: MIT */

/*
 * Uploads metric sets to the kernel, which calls them OA configs. A metric set
 * is a list of register writes that selects what the GPU's counter hardware
 * counts.
 */

#ifndef OA_CONFIG_H
#define OA_CONFIG_H

#include "oa_kernel.h"

#define OA_GUID_LENGTH 36

/* Checks whether this process may upload metric sets and read the counters of
 * the whole GPU. Returns OA_STATUS_EXACT if so, OA_STATUS_DENIED if not, and
 * OA_STATUS_REFUSED if the kernel lacks the feature.
 */
enum oa_status oa_config_privilege(const struct oa_kernel *kernel);

/* Returns the kernel's present id for the metric set with this GUID. If there
 * is none it returns 0, and errno says why.
 */
uint64_t oa_config_id(const struct oa_kernel *kernel, const char *guid);

/* Makes sure that the kernel has the metric set, and uploads it unless someone
 * already has. If the kernel has different register values under the set's
 * GUID, they are replaced.
 */
enum oa_status oa_config_upload(const struct oa_kernel *kernel,
                                const struct oa_metrics *metrics, int set);

#endif
