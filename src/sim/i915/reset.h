/* SPDX-License-Identifier: MIT */

/* The kernel's answer to a GPU hang. */

#pragma once

#include "i915/request.h"

/* Resets the engine on which the request has hung, and bans its context if need
 * be.
 */
void reset_after_hang(struct request *request, const char *cause);
/* For a hang on another engine that a reset of that engine did not cure. The
 * running request, if there is one, is innocent and starts again.
 */
void reset_whole_gpu(struct request *running);
