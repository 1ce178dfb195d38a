/* SPDX-License-Identifier: MIT */

/* Before the run: which driver, which metrics, and in which rounds. */

#pragma once

#include "profiler/request.h"

/* Fills in the profile, and names what cannot be measured. Returns
 * REQUEST_CONTINUE or an exit status.
 */
int setup_profile(struct request *request);

/* After the run: names the metrics that the program's GLES contexts lacked. */
void setup_tell_of_gaps(struct request *request);
