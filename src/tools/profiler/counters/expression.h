/* SPDX-License-Identifier: MIT */

/*
 * Translates an expression as the user writes it, such as (a + b) / 2, into the
 * reverse Polish notation that model/equation.h evaluates. Each token of that
 * notation is called a word.
 */

#pragma once

#include <glib.h>
#include <stdbool.h>

#define EXPRESSION_MAX_B 4096

/* Called for each name in an expression, to append to "words" the tokens, in
 * reverse Polish notation, that replace the name. Returns NULL on success, or
 * else an error message that the caller frees.
 */
typedef char *expression_resolver(const char *name, GPtrArray *words,
                                  void *data);

struct expression_mistake {
   const char *place; /* points into the expression */
   char *cause;       /* the error message; the caller frees it */
};

/* Returns the expression's tokens in reverse Polish notation, as strings that
 * the array owns. If the text has a mistake, fills in "mistake" and returns
 * NULL. The text must be valid UTF-8.
 */
GPtrArray *expression_translate(const char *text, expression_resolver *resolve,
                                void *data, struct expression_mistake *mistake);

/* Returns the length in bytes of the unquoted name at the start of the text, or
 * 0 if there is none.
 */
size_t expression_name_length(const char *text);
