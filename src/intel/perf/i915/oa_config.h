/* SPDX-License-Identifier: MIT */

/* Metric sets in the kernel, which calls them configs. */

#ifndef OA_CONFIG_H
#define OA_CONFIG_H

#include "oa_kernel.h"

#define OA_GUID_LENGTH 36

/* Whether this process may upload sets and watch the whole GPU:
 * OA_STATUS_EXACT, OA_STATUS_DENIED or OA_STATUS_REFUSED.
 */
enum oa_status oa_config_privilege(const struct oa_kernel *kernel);

/* The id under which the kernel holds that set now. With 0, errno tells why. */
uint64_t oa_config_id(const struct oa_kernel *kernel, const char *guid);

/* Succeeds if the kernel then holds the set, whoever uploaded it. Other
 * registers under the set's GUID are replaced.
 */
enum oa_status oa_config_upload(const struct oa_kernel *kernel,
                                const struct oa_metrics *metrics, int set);

#endif
