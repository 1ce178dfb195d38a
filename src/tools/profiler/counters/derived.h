/* SPDX-License-Identifier: MIT */

/*
 * A derived counter is one that the user defines with -c NAME=EXPRESSION. No
 * provider measures it. Its operands are planned and measured like any column,
 * inputs.c then gives it an equation, and those operands that the user did not
 * also ask for leave the columns.
 */

#pragma once

#include "expression.h"
#include "profiler/model/profile.h"

/* Starts the word of an operand in metric::words, as in Intel's XML. */
#define OPERAND_MARK '$'

/* What a definition needs to know of the counters. */
struct derived_scope {
   expression_resolver *resolve;

   /* Why the name is not free for a derived counter, or NULL. */
   const char *(*refuse_name)(const char *name, void *data);
   void *data;
};

/* NULL after a message that gives the mistake's place and its cause. */
struct metric *derived_define(const char *definition,
                              const struct derived_scope *scope);

/* The columns that a derived counter reads, each once. The caller frees it. */
GPtrArray *derived_operands(const struct metric *derived,
                            const GPtrArray *columns);

/* Takes the hidden operands that no derived counter reads out of the columns.
 */
void derived_drop_unread_operands(GPtrArray *columns);
