/* SPDX-License-Identifier: MIT */

/* Reads a physical device's properties when the program creates a device, and
 * enables the extra features and extensions that the layer needs for measuring.
 */

#pragma once

#include "chain.h"
#include "device.h"

/* The optional Vulkan features that the layer uses. Each member is true if the
 * device is being created with that feature.
 */
struct features {
   bool statistics;
   bool host_reset;
   bool host_reset_is_core;
   bool calibration;
   bool shader_statistics;
};

/* Stores the physical device's properties in `device`, and adds the features
 * and extensions that the layer wants to `info`. The changed parts of `info`
 * are allocated in `copies`.
 */
struct features features_request(struct device *device,
                                 const struct instance *instance,
                                 VkPhysicalDevice physical,
                                 VkDeviceCreateInfo *info,
                                 struct copies *copies);

/* Records in `device` which of the features the layer will use. Call this once
 * the device exists and its functions are loaded.
 */
void features_apply(struct device *device, const struct features *features);
