/* SPDX-License-Identifier: MIT */

/* GPU resets, with which the kernel recovers from a hang. */

#pragma once

#include "i915/request.h"

/* Resets the engine on which `request`, a batch or other job, has hung. The
 * request's context is banned from further work if it is bannable and not
 * marked as recoverable.
 */
void reset_after_hang(struct request *request, const char *cause);

/* Resets the whole GPU, as the kernel does when another engine has hung and
 * resetting that engine alone did not help. The running request, if there is
 * one, is not blamed for the hang, and runs again from its start.
 */
void reset_whole_gpu(struct request *running);
