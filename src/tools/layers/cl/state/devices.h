/* SPDX-License-Identifier: MIT */

#pragma once

#include "runtime.h"

/* NULL for an invalid device. */
cl_platform_id device_platform(cl_device_id device);

/* A sub-device has its root's id. The first call for a platform describes all
 * of its devices in the spool.
 */
uint64_t device_id(cl_device_id device);
