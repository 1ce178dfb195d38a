/* SPDX-License-Identifier: MIT */

/* Recognises drivers and API calls in call stacks. Every struct api points to
 * this one instance, because one program may use several APIs.
 */

#pragma once

#include "profiler/model/api.h"

extern const struct driver_code driver_code;
