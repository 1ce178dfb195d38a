/* SPDX-License-Identifier: MIT */

/* Memory management for the structs that hold a profile. They do not own the
 * strings and lists that they point to, so they can be copied and dropped
 * freely. Strings are interned, and last as long as the process. Each list
 * belongs to a "pool", an array of lists that are all freed together.
 */

#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* Marks a missing integer, index or enum value. A missing double is NaN. */
#define NONE (-1)

/* Returns an interned copy of the string, with any invalid UTF-8 replaced. The
 * caller must not free it. text_printf() does the same for a formatted string.
 */
const char *text_keep(const char *bytes);
const char *text_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Like text_keep(), but also replaces control characters with spaces, so that
 * the result is safe to print on a terminal.
 */
const char *text_printable(const char *text);

/* Returns the index of "name" in a NULL-terminated array. Returns NONE if it is
 * not there, or if "name" is NULL.
 */
int name_index(const char *const *names, const char *name);

GPtrArray *pool_new(void);

/* Returns a new list, and adds it to "pool", an array of lists that are all
 * freed together. Pass g_free as free_item for a list of structs, and NULL for
 * a list of interned strings.
 */
GPtrArray *list_new(GPtrArray *pool, GDestroyNotify free_item);

/* Appends a heap copy of a struct to the list, and returns the copy. */
#define list_add(list, ...)                                                    \
   list_add_copy(list, &(__VA_ARGS__), sizeof(__VA_ARGS__))
void *list_add_copy(GPtrArray *list, const void *item, size_t size_B);

#define list_add_text(list, ...)                                               \
   g_ptr_array_add(list, (void *)text_printf(__VA_ARGS__))

/* Returns the item at this index, or NULL if the index is out of range. */
static inline void *
list_at(const GPtrArray *list, int64_t index)
{
   return index >= 0 && index < list->len ? list->pdata[index] : NULL;
}

/* Loops over a GPtrArray. The body can also use the item's index, in a variable
 * that is named after the item: "row_index" for "row".
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): "type" and "item" form a
 * declaration, so they cannot be parenthesised.
 */
#define FOR_EACH(type, item, list)                                             \
   for (unsigned item##_index = 0, item##_goes_on = 1;                         \
        item##_goes_on && item##_index < (list)->len; item##_index++)          \
      for (type *item = (item##_goes_on = 0, (list)->pdata[item##_index]);     \
           !item##_goes_on; item##_goes_on = 1)
/* NOLINTEND(bugprone-macro-parentheses) */
