/* SPDX-License-Identifier: MIT */

/* A growing array that reports a lack of memory, where GLib's and uthash's
 * would end the program. A zeroed array is empty.
 */

#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define ARRAY_OF(type)                                                         \
   struct {                                                                    \
      type *items; /* NOLINT(bugprone-macro-parentheses) */                    \
      uint32_t count;                                                          \
      uint32_t capacity;                                                       \
   }

/* Doubles an array's capacity, and returns the reallocated items. If memory
 * runs out, it returns `items` and leaves *capacity as it was.
 */
static inline void *
array_grow(void *items, uint32_t *capacity, size_t item_B)
{
   const uint32_t more = *capacity ? 2 * *capacity : 8;
   void *larger = more ? reallocarray(items, more, item_B) : NULL;
   if (!larger)
      return items;
   *capacity = more;
   return larger;
}

/* Appends an uninitialized item, and returns its address, or NULL if memory
 * runs out.
 */
#define array_push(array)                                                      \
   ((array)->count < (array)->capacity ||                                      \
          ((array)->items = array_grow((array)->items, &(array)->capacity,     \
                                       sizeof(__typeof__(*(array)->items))),   \
           (array)->count < (array)->capacity)                                 \
       ? &(array)->items[(array)->count++]                                     \
       : NULL)

#define array_last(array)                                                      \
   ((array)->count ? &(array)->items[(array)->count - 1] : NULL)

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable. */
#define ARRAY_FOR_EACH(item, array)                                            \
   for (__typeof__(*(array)->items) *item = (array)->items;                    \
        item && item < (array)->items + (array)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */
