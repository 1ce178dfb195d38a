/* SPDX-License-Identifier: MIT */

/* The kernel's answer to a GPU hang. */

#pragma once

#include "i915/request.h"

/* Blames the request for the hang, and bans its context if need be. */
void reset_after_hang(struct request *request, const char *cause);
