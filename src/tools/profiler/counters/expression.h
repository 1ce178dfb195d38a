/* SPDX-License-Identifier: MIT */

/*
 * Turns what a user writes, such as (a + b) / 2, into the reverse Polish
 * notation of analysis/equation.h, which evaluates it.
 */

#pragma once

#include <glib.h>
#include <stdbool.h>

#define EXPRESSION_MAX_B 4096

/* Appends the words that a name stands for. Returns NULL, or else why it
 * cannot, which the caller frees.
 */
typedef char *expression_resolver(const char *name, GPtrArray *words,
                                  void *data);

struct expression_mistake {
   const char *place; /* within the text */
   char *cause;       /* the caller frees it */
};

/* The words, as strings that the array owns. NULL if there is a mistake. The
 * text must be valid UTF-8.
 */
GPtrArray *expression_translate(const char *text, expression_resolver *resolve,
                                void *data, struct expression_mistake *mistake);

/* How many bytes at the start of the text are a name that needs no quotes. */
size_t expression_name_length(const char *text);
