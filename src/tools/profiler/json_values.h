/* SPDX-License-Identifier: MIT */

/* Between C's values and Jansson's. A missing number is NaN, and null. */

#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* An integer where it is whole. */
json_t *json_from_value(double value);

/* Null unless it applies. */
json_t *json_from_index(bool applies, uint64_t index);

/* From a program's bytes, which need not be UTF-8. */
json_t *json_from_text(const char *bytes);

/* An object with so many numbers. */
json_t *json_from_named(const char *const *names, const double *values,
                        unsigned count);

/* An object's member: NaN, `absent` or "" if it has none of that type. */
double member_number(const json_t *object, const char *name);
uint64_t member_index(const json_t *object, const char *name, uint64_t absent);
const char *member_text(const json_t *object, const char *name);

/* Writes a value on one line, and releases it. */
void json_put(FILE *file, json_t *value);
