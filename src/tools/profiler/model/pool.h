/* SPDX-License-Identifier: MIT */

/* Memory for the model, so that its structs can be copied and dropped freely:
 * a text lasts as long as the process, and a list as long as its pool.
 */

#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* A missing whole number or choice. A missing double is NaN. */
#define NONE (-1)

/* Valid UTF-8 for any bytes. Equal texts are kept once. */
const char *text_keep(const char *bytes);
const char *text_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Without the control characters that would drive a terminal. */
const char *text_printable(const char *text);

/* The index of a name, which may be NULL, in a NULL-terminated array; or NONE.
 */
int name_index(const char *const *names, const char *name);

GPtrArray *pool_new(void);

/* `free_item` is g_free for a list of structs, and NULL for one of texts. */
GPtrArray *list_new(GPtrArray *pool, GDestroyNotify free_item);

/* Appends a copy of the struct, and returns that. */
#define list_add(list, ...)                                                    \
   list_add_copy(list, &(__VA_ARGS__), sizeof(__VA_ARGS__))
void *list_add_copy(GPtrArray *list, const void *item, size_t size_B);

#define list_add_text(list, ...)                                               \
   g_ptr_array_add(list, (void *)text_printf(__VA_ARGS__))

/* NULL if there is no such item. */
static inline void *
list_at(const GPtrArray *list, int64_t index)
{
   return index >= 0 && index < list->len ? list->pdata[index] : NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): they declare a variable. */
#define FOR_EACH(type, item, list)                                             \
   for (unsigned item##_index = 0, item##_goes_on = 1;                         \
        item##_goes_on && item##_index < (list)->len; item##_index++)          \
      for (type *item = (item##_goes_on = 0, (list)->pdata[item##_index]);     \
           !item##_goes_on; item##_goes_on = 1)
/* NOLINTEND(bugprone-macro-parentheses) */
