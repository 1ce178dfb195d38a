/* SPDX-License-Identifier: MIT */

/*
 * Prepares a run: chooses the driver and the metrics, and divides the metrics
 * into rounds. A round is one execution of the program, or one replay pass.
 */

#pragma once

#include "profiler/request.h"

/* Chooses the metrics that the profile will have, and warns about those that
 * cannot be measured. If a replay needs more counters than the hardware can
 * count at once, it divides them among several playings of the trace. Returns
 * REQUEST_CONTINUE on success, or else an exit status.
 */
int setup_profile(struct request *request);

/* Call this after the run. It tells the user which metrics have no values
 * because the program drew with GLES, or with an API that has no hardware
 * counters.
 */
void setup_tell_of_gaps(struct request *request);
