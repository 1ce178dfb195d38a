/* SPDX-License-Identifier: MIT */

/*
 * Prepares a run: chooses the driver and the metrics, and divides the metrics
 * into rounds. A round is one execution of the program, or one replay pass.
 */

#pragma once

#include "profiler/request.h"

/* Fills in the profile's columns and rounds, and warns about metrics that
 * cannot be measured. Returns REQUEST_CONTINUE on success, or else an exit
 * status.
 */
int setup_profile(struct request *request);

/* Call this after the run. If the program drew with GLES, it tells the user
 * which metrics this driver supplies only for desktop GL.
 */
void setup_tell_of_gaps(struct request *request);
