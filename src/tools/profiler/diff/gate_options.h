/* SPDX-License-Identifier: MIT */

/* What the user asks of `diff` or `compare`: the options that they share. */

#pragma once

#include "common/syntax.h"
#include "profiler/model/pool.h"

struct gate_options {
   double limit_percent;        /* NaN without --fail-above */
   GPtrArray *names;            /* from -c; empty for the default */
   GPtrArray *higher_is_better; /* names */
   GPtrArray *outputs;          /* paths */
   bool as_json;
   bool hides_sources;
};

/* `compare` also takes `run`'s options, so these keys must not be letters. */
enum {
   KEY_FAIL_ABOVE = 512,
   KEY_HIGHER_IS_BETTER,
   KEY_AFTER_GATE_OPTIONS, /* the first that a subcommand may use */
};

extern const struct option_spec gate_option_table[];

void gate_options_init(struct gate_options *options);
void gate_options_clear(struct gate_options *options);

/* Whether the key belongs to an option in gate_option_table, or to --json. */
bool gate_options_include(int key);

/* Returns false after a usage error. */
bool gate_options_take(struct gate_options *options, int key, char *argument);

static inline bool
gate_options_has_limit(const struct gate_options *options)
{
   return !isnan(options->limit_percent);
}
