/* SPDX-License-Identifier: MIT */

/*
 * This folder defines how the structs of model/ are stored in a profile's
 * files. Each struct is described by a "table", a constant array of struct
 * member, which maps its fields to the members of a JSON object. The readers
 * and all writers work from the same tables, so they cannot disagree about a
 * name or a type.
 *
 * This header has the functions that interpret such a table. The tables
 * themselves are in tables.c and stack_tables.c.
 */

#pragma once

#include <jansson.h>
#include <stddef.h>

#include "profiler/model/row.h"

/* The C type of a field, and how the field is written in JSON. */
enum member_type {
   MEMBER_INDEX,  /* int64_t that is at least 0, or NONE */
   MEMBER_NUMBER, /* double */
   MEMBER_BOOL,
   MEMBER_FLAG, /* int: true, false or NONE */

   /* An int or enum. It is written as one of member::names, or as a number if
    * there are no names.
    */
   MEMBER_CHOICE,

   /* A uint32_t, written as a list of the names of the bits that are set. */
   MEMBER_BITS,

   MEMBER_TEXT,
   MEMBER_LINES, /* a string or NULL, written as a list of its lines */
   MEMBER_KEY,   /* uint64_t, written in hexadecimal; 0 means missing */
   MEMBER_SIZES,

   /* An array of doubles, written as an object whose keys are member::names. It
    * counts as missing if its first element is NaN.
    */
   MEMBER_NAMED,

   /* A nested struct that member::members describes. It counts as missing if
    * its first member is missing.
    */
   MEMBER_OBJECT,

   /* A GPtrArray of structs that member::members describes, or of strings if
    * that is NULL.
    */
   MEMBER_LIST,
};

/* How a missing value is written in JSON. This also decides how the C struct
 * marks a missing string: as "" with BY_TYPE, and as NULL with any other
 * choice.
 */
enum if_missing {
   BY_TYPE, /* "" for a string, [] for a list, and otherwise null */
   AS_NULL,
   AS_FALSE,
   LEFT_OUT,
};

/* Describes how one field of a C struct is stored as a member of a JSON object.
 * An array of these describes the whole struct, and ends with a NULL name.
 */
struct member {
   const char *name;
   size_t offset_B;
   enum member_type type;
   enum if_missing if_missing;
   const char *const *names;
   const struct member *members;
   size_t item_B; /* for MEMBER_LIST, the size of one item */
};

/* Expands to the initialisers for member::offset_B and member::type that
 * describe "field" of the struct type "owner".
 */
/* clang-format off */
#define FIELD_OF(owner, field) offsetof(owner, field), _Generic(((owner *)0)->field, \
   int64_t: MEMBER_INDEX, double: MEMBER_NUMBER, bool: MEMBER_BOOL,            \
   int: MEMBER_CHOICE, unsigned: MEMBER_CHOICE, const char *: MEMBER_TEXT,     \
   uint64_t: MEMBER_KEY, struct sizes: MEMBER_SIZES, double *: MEMBER_NAMED,   \
   GPtrArray *: MEMBER_LIST, default: MEMBER_OBJECT)
/* clang-format on */

/* Returns a JSON integer for a whole number, null for NaN or infinity, and
 * otherwise a real.
 */
json_t *json_from_value(double value);

/* Adds the fields of the struct "from" to a JSON object, and returns the
 * object. If "object" is NULL, a new one is created.
 */
json_t *members_write(json_t *object, const struct member *members,
                      const void *from);

/* Converts a list of structs to a JSON array. If "members" is NULL, the list
 * holds strings.
 */
json_t *list_write(const struct member *members, const GPtrArray *list);

/* Sets each field of the struct "into" that "members" lists from the JSON
 * object. A field is marked as missing (NONE, NaN and so on) if its JSON member
 * is absent or has the wrong type.
 */
void members_read(const json_t *object, const struct member *members,
                  void *into, GPtrArray *pool);

/* A field's value as a string or a number, for output formats in which building
 * a JSON tree for each measurement would be too slow. A struct sizes becomes a
 * string like "64x4".
 */
struct cell {
   const char *text; /* NULL for a number, and for a missing value */
   double number;
};

struct cell member_cell(const struct member *member, const void *from);
