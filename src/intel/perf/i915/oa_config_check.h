/* SPDX-License-Identifier: MIT */

#ifndef OA_CONFIG_CHECK_H
#define OA_CONFIG_CHECK_H

#include "metrics/oa_status.h"
#include "metrics/oa_tables.h"

/* The kernel takes an upload's GUID on trust. This gives OA_STATUS_REFUSED if
 * it holds other registers than the set's under that id. A kernel too old to
 * show them is believed.
 */
enum oa_status oa_config_check(int drm_fd, uint64_t id,
                               const struct oa_set *set);

#endif
