/* SPDX-License-Identifier: MIT */

/* What `run`, `replay` and `compare` share: their options. */

#pragma once

#include "common/syntax.h"
#include "model/profile.h"
#include "launch/steering.h"

struct request {
   struct profile profile;
   GPtrArray *names;   /* from -c; empty for the default */
   GPtrArray *outputs; /* paths */
   bool leaves_out_stacks;
   uint32_t repeat;
   struct steering_options steering;
};

extern const struct option_spec request_options[];
extern const struct option_spec request_options_of_run[];

#define REQUEST_CONTINUE (-1)

/* Leaves the operands in profile::command. Returns REQUEST_CONTINUE or an exit
 * status; clear the profile either way.
 */
int request_parse(struct request *request, bool is_replay, int argc,
                  char **argv);

/* The steps of request_parse(), for a subcommand with further options. The last
 * two return false after a message.
 */
void request_init(struct request *request);
bool request_take_option(struct request *request, int key, char *argument);
bool request_end_options(struct request *request);

/* Before each run of --repeat, counted from 0. False after the last. */
bool request_begin_run(struct request *request, unsigned run);
