/* SPDX-License-Identifier: MIT */

/*
 * Moves the model's structs into and out of a file's members. One table for
 * each struct serves the readers and all writers, so they cannot disagree.
 */

#pragma once

#include <jansson.h>
#include <stddef.h>

#include "profiler/model/row.h"

enum member_type {
   MEMBER_INDEX,  /* int64_t, from 0 */
   MEMBER_NUMBER, /* double */
   MEMBER_BOOL,
   MEMBER_FLAG,   /* int: true, false or NONE */
   MEMBER_CHOICE, /* int or enum: one of `names`, or without those a count */
   MEMBER_BITS,   /* uint32_t: a list of `names` */
   MEMBER_TEXT,
   MEMBER_LINES, /* a text, or NULL: a list of its lines */
   MEMBER_KEY,   /* uint64_t, in hexadecimal; missing if 0 */
   MEMBER_SIZES,
   MEMBER_NAMED,  /* double[]: an object by `names`; missing with its first */
   MEMBER_OBJECT, /* a struct with `members`; missing with its first */
   MEMBER_LIST,   /* GPtrArray: of structs with `members`, or else of texts */
};

/* How a missing value is written. Where a text has another way than the first,
 * it is NULL in the model.
 */
enum if_missing {
   BY_TYPE, /* "" for a text, [] for a list, and otherwise null */
   AS_NULL,
   AS_FALSE,
   LEFT_OUT,
};

/* A table ends with one that has no name. */
struct member {
   const char *name;
   size_t offset_B;
   enum member_type type;
   enum if_missing if_missing;
   const char *const *names;
   const struct member *members;
   size_t item_B; /* in a list */
};

/* clang-format off */
#define FIELD_OF(owner, field) offsetof(owner, field), _Generic(((owner *)0)->field, \
   int64_t: MEMBER_INDEX, double: MEMBER_NUMBER, bool: MEMBER_BOOL,            \
   int: MEMBER_CHOICE, unsigned: MEMBER_CHOICE, const char *: MEMBER_TEXT,     \
   uint64_t: MEMBER_KEY, struct sizes: MEMBER_SIZES, double *: MEMBER_NAMED,   \
   GPtrArray *: MEMBER_LIST, default: MEMBER_OBJECT)
/* clang-format on */

/* A number that is an integer where it is whole, and null where it is NaN. */
json_t *json_from_value(double value);

/* Adds the struct's members to the object, and returns that. With NULL it makes
 * a new one.
 */
json_t *members_write(json_t *object, const struct member *members,
                      const void *from);

/* An array with the list's structs, or without members its texts. */
json_t *list_write(const struct member *members, const GPtrArray *list);

/* Sets every member. One that is absent, or of another type, is missing. */
void members_read(const json_t *object, const struct member *members,
                  void *into, GPtrArray *pool);

/* A member as one cell, without the cost of a JSON tree. Sizes are a text. */
struct cell {
   const char *text; /* NULL for a number, and for a missing value */
   double number;
};

struct cell member_cell(const struct member *member, const void *from);
