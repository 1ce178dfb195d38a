/* SPDX-License-Identifier: MIT */

/* What `run` and `replay` share: their options. */

#pragma once

#include "profile.h"
#include "steering.h"

struct request {
   struct profile profile;
   GPtrArray *names;   /* from -c; empty for the default */
   GPtrArray *outputs; /* paths */
   uint32_t repeat;
   struct steering_options steering;
};

#define REQUEST_CONTINUE (-1)

/* Leaves the operands in profile::command. Returns REQUEST_CONTINUE or an exit
 * status; call request_clear() either way. `usage` opens the text of --help.
 */
int request_parse(struct request *request, bool is_replay, const char *usage,
                  int argc, char **argv);
void request_clear(struct request *request);
