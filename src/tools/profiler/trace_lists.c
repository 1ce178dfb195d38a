/* SPDX-License-Identifier: MIT */

#include "trace_lists.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "layers/gl/trace_index.h"

/* The layer hooks the same functions, in hooks_state.c and hooks_programs.c. */
static const struct {
   const char *start; /* of the function's name */
   const char *list;
   bool returns_name; /* else the names are its last argument */
} creators[] = {
   {"glCreateProgramPipelines", NULL, false},
   {"glCreateShaderProgramEXT", NULL, false},
   {"glCreateProgram", TRACE_LIST_PROGRAMS, true},
   {"glCreateShader", TRACE_LIST_PROGRAMS, true},
   {"glGenFramebuffers", TRACE_LIST_FRAMEBUFFERS, false},
   {"glCreateFramebuffers", TRACE_LIST_FRAMEBUFFERS, false},
   {"glGenTextures", TRACE_LIST_TEXTURES, false},
   {"glCreateTextures", TRACE_LIST_TEXTURES, false},
};

static GHashTable *
make_empty_lists(void)
{
   static const char *const names[] = {
      TRACE_LIST_SWAPS,
      TRACE_LIST_PROGRAMS,
      TRACE_LIST_FRAMEBUFFERS,
      TRACE_LIST_TEXTURES,
#include "layers/gl/numbered_calls.inc"
   };

   GHashTable *lists = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                             (GDestroyNotify)g_array_unref);
   for (unsigned i = 0; i < G_N_ELEMENTS(names); i++)
      g_hash_table_insert(lists, (char *)names[i],
                          g_array_new(false, false, sizeof(uint64_t)));
   return lists;
}

static void
add_item(GHashTable *lists, const char *name, uint64_t item)
{
   GArray *list = g_hash_table_lookup(lists, name);
   if (list)
      g_array_append_val(list, item);
}

/* From "1, &7)", "2, {7, 8})" or "...) = 7". */
static void
add_created_names(GHashTable *lists, const char *function, char *rest)
{
   unsigned i = 0;
   while (i < G_N_ELEMENTS(creators) &&
          !g_str_has_prefix(function, creators[i].start))
      i++;
   if (i == G_N_ELEMENTS(creators) || !creators[i].list)
      return;

   char *at =
      creators[i].returns_name ? strrchr(rest, '=') : strpbrk(rest, "&{");
   while (at && strchr("=&{,", *at) && *at) {
      char *end;
      const uint64_t name = strtoull(at + 1, &end, 0);
      if (end == at + 1)
         return;
      add_item(lists, creators[i].list, name);
      at = end;
   }
}

/* A line is "NUMBER FUNCTION(ARGUMENTS) = RESULT". */
static void
add_call(GHashTable *lists, char *line)
{
   char *function;
   const uint64_t number = strtoull(line, &function, 10);
   char *arguments = strchr(function, '(');
   if (function == line || *function++ != ' ' || !arguments)
      return;

   *arguments++ = '\0';
   add_item(lists,
            strstr(function, "SwapBuffers") ? TRACE_LIST_SWAPS : function,
            number);
   if (g_str_has_prefix(function, "glGen") ||
       g_str_has_prefix(function, "glCreate"))
      add_created_names(lists, function, arguments);
}

static GBytes *
serialize(GHashTable *lists)
{
   const size_t head_B =
      sizeof(struct trace_index) +
      g_hash_table_size(lists) * sizeof(struct trace_list_place);
   g_autofree struct trace_index *head = g_malloc0(head_B);
   GString *file = g_string_set_size(g_string_new(NULL), head_B);

   GHashTableIter iterator;
   g_hash_table_iter_init(&iterator, lists);
   for (void *name, *value; g_hash_table_iter_next(&iterator, &name, &value);) {
      const GArray *list = value;
      if (!list->len)
         continue;
      struct trace_list_place *place = &head->lists[head->list_count++];
      g_strlcpy(place->name, name, sizeof(place->name));
      place->offset_B = file->len;
      place->count = list->len;
      g_string_append_len(file, list->data,
                          (gssize)(list->len * sizeof(uint64_t)));
   }
   memcpy(file->str, head, head_B);
   return g_string_free_to_bytes(file);
}

GBytes *
trace_lists_make(const char *trace, const struct spool_options *options)
{
   char *command[] = {"apitrace",
                      "dump",
                      "--color=never",
                      "--arg-names=no",
                      "--multiline=no",
                      (char *)trace,
                      NULL};
   GPid child;
   int output;
   if (!g_spawn_async_with_pipes(NULL, command, NULL,
                                 G_SPAWN_SEARCH_PATH |
                                    G_SPAWN_DO_NOT_REAP_CHILD |
                                    G_SPAWN_STDERR_TO_DEV_NULL,
                                 NULL, NULL, &child, NULL, &output, NULL, NULL))
      return NULL;

   g_autoptr(GHashTable) lists = make_empty_lists();
   const GArray *swaps = g_hash_table_lookup(lists, TRACE_LIST_SWAPS);
   const uint64_t last_frame =
      options->frame_end == SPOOL_END_SWAP ? options->last_frame : UINT64_MAX;

   FILE *dump = fdopen(output, "r");
   g_autofree char *line = NULL;
   size_t capacity = 0;
   while (dump && swaps->len <= last_frame &&
          getline(&line, &capacity, dump) > 0)
      add_call(lists, line);

   if (dump)
      fclose(dump);
   kill(child, SIGKILL);
   waitpid(child, NULL, 0);
   return serialize(lists);
}
