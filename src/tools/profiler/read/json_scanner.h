/* SPDX-License-Identifier: MIT */

/* Steps through a JSON text's outer object and its long lists, which as one
 * tree would take ten times the size of the file. Jansson parses the values.
 */

#pragma once

#include <jansson.h>
#include <stdbool.h>

struct scanner {
   const char *start;
   const char *at;
   const char *end;

   /* For a mapped file: the pages before this have been given back. */
   const char *resident;
};

/* Passes the character if it is the next one but for white space. */
bool scanner_take(struct scanner *scanner, char wanted);

/* NULL if it is malformed. */
json_t *scanner_take_value(struct scanner *scanner);

bool scanner_skip_list(struct scanner *scanner);

/* The next item of the list that the scanner stands before or in. NULL after
 * the last, and also with *is_damaged set.
 */
json_t *scanner_take_item(struct scanner *scanner, bool *is_damaged);
