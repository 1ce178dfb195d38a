/* SPDX-License-Identifier: MIT */

/* What a physical device is, and the features that the layer turns on in it. */

#pragma once

#include "chain.h"
#include "device.h"

/* Each is true if the device is being created with it. */
struct features {
   bool statistics;
   bool host_reset;
   bool host_reset_is_core;
   bool calibration;
   bool shader_statistics;
};

/* Describes the physical device in `device`, and adds what the layer wants to
 * `info`, whose changed parts lie in `copies`.
 */
struct features features_request(struct device *device,
                                 const struct instance *instance,
                                 VkPhysicalDevice physical,
                                 VkDeviceCreateInfo *info,
                                 struct copies *copies);

/* Once the device and its functions exist. */
void features_apply(struct device *device, const struct features *features);
