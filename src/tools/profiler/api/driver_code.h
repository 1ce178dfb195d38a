/* SPDX-License-Identifier: MIT */

/* Recognises drivers and API calls in call stacks. All descriptors share this
 * one table, because one program may use several APIs.
 */

#pragma once

#include "profiler/model/api.h"

extern const struct driver_code driver_code;
