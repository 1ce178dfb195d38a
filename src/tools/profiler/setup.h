/* SPDX-License-Identifier: MIT */

/* Before the run: which driver, which metrics, and in which rounds. */

#pragma once

#include "request.h"

/* Fills in the profile, and names what cannot be measured. Returns
 * REQUEST_CONTINUE or an exit status.
 */
int setup_profile(struct request *request);
