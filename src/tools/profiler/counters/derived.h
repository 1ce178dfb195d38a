/* SPDX-License-Identifier: MIT */

/*
 * A derived counter is one that the user defines with -c NAME=EXPRESSION. It is
 * computed from other counters, its operands, and is not measured itself. The
 * operands are first added to the profile's metrics, marked as hidden, so that
 * they are measured like any other counter. inputs.c then builds the derived
 * counter's equation, and removes the operands that the user did not also ask
 * for.
 */

#pragma once

#include "expression.h"
#include "profiler/model/profile.h"

/* Among the tokens of a user-defined counter's expression (metric::words), this
 * prefix marks a counter's symbol, as it does in the equations of Intel's XML
 * files.
 */
#define OPERAND_MARK '$'

/* Callbacks through which derived_define() looks up the counters that a user's
 * expression names.
 */
struct derived_scope {
   expression_resolver *resolve;

   /* Returns the reason why a user-defined counter cannot have this name, or
    * NULL if it can.
    */
   const char *(*refuse_name)(const char *name, void *data);
   void *data;
};

/* Parses a user's definition of a counter, NAME=EXPRESSION, into a new metric.
 * If there is a mistake, prints where and what it is, and returns NULL.
 */
struct metric *derived_define(const char *definition,
                              const struct derived_scope *scope);

/* Returns the metrics in "columns" that the user-defined counter "derived"
 * reads, without duplicates. The caller frees the array.
 */
GPtrArray *derived_operands(const struct metric *derived,
                            const GPtrArray *columns);

/* Call this after removing user-defined counters from the metrics in "columns".
 * A metric marked is_hidden is in the array only because a user-defined
 * counter's expression reads it. This function removes each hidden metric that
 * no remaining expression reads.
 */
void derived_drop_unread_operands(GPtrArray *columns);
