/* SPDX-License-Identifier: MIT */

/* What the user asks of `diff` or `compare`: the options that they share. */

#pragma once

#include "common/syntax.h"
#include "profiler/model/pool.h"

struct gate_options {
   double limit_percent; /* from --fail-above, or NaN without it */
   /* The metrics that the user chose to compare with -c. If there are none, all
    * metrics are compared, but only those that measure the program's work can
    * make the comparison fail. */
   GPtrArray *names;
   GPtrArray *higher_is_better; /* the metrics that --higher-is-better names */
   GPtrArray *outputs;          /* the paths given to -o */
   bool as_json;
   bool hides_sources;
};

/* The values that option parsing returns for the long options that `diff` and
 * `compare` share. They lie above all letters, because `compare` also takes the
 * options of `run`, which use letters. */
enum {
   KEY_FAIL_ABOVE = 512,
   KEY_HIGHER_IS_BETTER,
   KEY_AFTER_GATE_OPTIONS, /* the first key that is free for other options */
};

extern const struct option_spec gate_option_table[];

void gate_options_init(struct gate_options *options);
void gate_options_clear(struct gate_options *options);

/* Whether `key`, a value returned by option parsing, denotes an option that
 * `diff` and `compare` share, and so should be passed to gate_options_take().
 */
bool gate_options_include(int key);

/* Returns false after a usage error. */
bool gate_options_take(struct gate_options *options, int key, char *argument);

static inline bool
gate_options_has_limit(const struct gate_options *options)
{
   return !isnan(options->limit_percent);
}
