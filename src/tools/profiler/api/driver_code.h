/* SPDX-License-Identifier: MIT */

/* The functions that recognise a driver's libraries and an API's calls in a
 * sampled call stack. The descriptions of all APIs (struct api) point to this
 * one instance, because a program's stacks may contain the calls of several
 * APIs.
 */

#pragma once

#include "profiler/model/api.h"

extern const struct driver_code driver_code;
