/* SPDX-License-Identifier: MIT */

/* Parses the options that `run`, `replay` and `compare` have in common.
 *
 * The profiler's subcommands use the code in the folders below this one in
 * turn. Each parses its options into a struct request, plans the counters
 * (counters/), starts the program (launch/), reads what was recorded inside it
 * (read/), analyses it (analysis/) and writes the outputs (write/). The steps
 * share only the structs in model/, so `report` can start at the reading step,
 * with a saved profile. model/profile.h is the best place to start reading.
 */

#pragma once

#include "common/syntax.h"
#include "model/profile.h"
#include "launch/steering.h"

struct request {
   struct profile profile;
   GPtrArray *names;   /* the counters given with -c; empty for the default */
   GPtrArray *outputs; /* the paths given with -o */
   bool leaves_out_stacks;
   uint32_t repeat;
   struct steering_options steering;
};

extern const struct option_spec request_options[];
extern const struct option_spec request_options_of_run[];

#define REQUEST_CONTINUE (-1)

/* Initialises the request from the command line, and stores the program and its
 * arguments in profile::command. Returns REQUEST_CONTINUE, or an exit status if
 * the command should end. The caller must clear request::profile in either
 * case.
 */
int request_parse(struct request *request, bool is_replay, int argc,
                  char **argv);

/* The separate steps of request_parse(), for a subcommand that has options of
 * its own. On a usage error, request_take_option() and request_end_options()
 * print it and return false.
 */
void request_init(struct request *request);
bool request_take_option(struct request *request, int key, char *argument);
bool request_end_options(struct request *request);

/* Prepares run number "run" of --repeat, counted from 0. Returns false if all
 * runs are done.
 */
bool request_begin_run(struct request *request, unsigned run);
