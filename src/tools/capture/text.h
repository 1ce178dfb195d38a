/* SPDX-License-Identifier: MIT */

/*
 * A reference-counted string, which many queued measurements can share. It is
 * not thread-safe. NULL stands for the empty string.
 */

#pragma once

#include <stdlib.h>
#include <string.h>

struct text {
   size_t references;
   char chars[];
};

static inline struct text *
text_new(const char *chars)
{
   const size_t size_B = strlen(chars) + 1;
   struct text *text = size_B > 1 ? malloc(sizeof(*text) + size_B) : NULL;
   if (text) {
      text->references = 1;
      memcpy(text->chars, chars, size_B);
   }
   return text;
}

static inline struct text *
text_ref(struct text *text)
{
   if (text)
      text->references++;
   return text;
}

/* Releases the string in *place, and stores "text" there, taking over the
 * caller's reference.
 */
static inline void
text_replace(struct text **place, struct text *text)
{
   if (*place && --(*place)->references == 0)
      free(*place);
   *place = text;
}

static inline const char *
text_chars(const struct text *text)
{
   return text ? text->chars : "";
}
