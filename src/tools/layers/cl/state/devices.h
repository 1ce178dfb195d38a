/* SPDX-License-Identifier: MIT */

#pragma once

#include "runtime.h"

/* Returns the device's platform, or NULL if the device is invalid. */
cl_platform_id device_platform(cl_device_id device);

/* Returns the layer's id for a device. A sub-device gets the id of its root
 * device. The first call for a platform also writes a description of each of
 * that platform's devices to the output file.
 */
uint64_t device_id(cl_device_id device);
