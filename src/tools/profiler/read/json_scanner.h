/* SPDX-License-Identifier: MIT */

/* Reads a large JSON text piece by piece. Parsing a whole profile into one tree
 * would take ten times the file's size in memory. So the scanner steps through
 * the outer object and its long arrays itself, and lets Jansson parse one value
 * at a time.
 */

#pragma once

#include <jansson.h>
#include <stdbool.h>

struct scanner {
   const char *start;
   const char *at;
   const char *end;

   /* If the text is a mapped file, the pages before this address have already
    * been scanned, and were released with madvise() to keep memory use low.
    * This pointer is NULL if the text is not mapped.
    */
   const char *resident;
};

/* Skips white space. Then, if the next character is "wanted", skips that too
 * and returns true.
 */
bool scanner_take(struct scanner *scanner, char wanted);

/* Parses the next value. Returns NULL if it is malformed. */
json_t *scanner_take_value(struct scanner *scanner);

bool scanner_skip_list(struct scanner *scanner);

/* Parses the next item of an array. The scanner must be at the array's "[" or
 * after one of its items. Returns NULL at the end of the array. On a syntax
 * error it returns NULL too, and sets *is_damaged.
 */
json_t *scanner_take_item(struct scanner *scanner, bool *is_damaged);
