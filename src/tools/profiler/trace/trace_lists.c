/* SPDX-License-Identifier: MIT */

#include "trace_lists.h"

#include <string.h>

#include "layers/gl/trace_index.h"
#include "trace_scanner.h"

/* The GL functions that create objects, each with the list that collects the
 * names that those objects had when the trace was recorded. The first matching
 * entry wins, and a NULL list excludes a function. During a replay, our GL
 * layer takes the next name from a list each time it sees an object being
 * created. So this table must have the same functions as the layer intercepts
 * in hooks/state.c and hooks/programs.c, or objects would get the wrong names.
 */
static const struct {
   const char *start; /* a prefix of the function's name */
   const char *list;
} creators[] = {
   {"glCreateProgramPipelines", NULL},
   {"glCreateShaderProgramEXT", NULL},
   {"glCreateProgram", TRACE_LIST_PROGRAMS},
   {"glCreateShader", TRACE_LIST_PROGRAMS},
   {"glGenFramebuffers", TRACE_LIST_FRAMEBUFFERS},
   {"glCreateFramebuffers", TRACE_LIST_FRAMEBUFFERS},
   {"glGenTextures", TRACE_LIST_TEXTURES},
   {"glCreateTextures", TRACE_LIST_TEXTURES},
};

/* Where to store what the trace says about one GL function. "calls" collects
 * the numbers of its calls, and "names" the names of the objects that it
 * creates. Either may be NULL.
 */
struct function {
   GArray *calls;
   GArray *names;
};

struct indexer {
   GHashTable *lists;
   GPtrArray *functions;
   const GArray *swaps;

   /* The calls of glFrameTerminatorGREMEDY, which ends a frame as a swap does.
    */
   const GArray *terminators;

   uint64_t last_frame;
   uint32_t position;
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
                          g_array_new(false, false, sizeof(struct trace_item)));
   return lists;
}

static GArray *
find_list_of_names(GHashTable *lists, const char *function)
{
   for (unsigned i = 0; i < G_N_ELEMENTS(creators); i++) {
      if (g_str_has_prefix(function, creators[i].start))
         return creators[i].list ? g_hash_table_lookup(lists, creators[i].list)
                                 : NULL;
   }
   return NULL;
}

static void *
find_function(const char *name, void *data)
{
   struct indexer *indexer = data;
   const bool swaps = strstr(name, "SwapBuffers") ||
                      strstr(name, "PostSubBuffer") ||
                      strstr(name, "CopySubBuffer");
   const struct function found = {
      g_hash_table_lookup(indexer->lists, swaps ? TRACE_LIST_SWAPS : name),
      find_list_of_names(indexer->lists, name),
   };
   if (!found.calls && !found.names)
      return NULL;

   struct function *function = g_memdup2(&found, sizeof(found));
   g_ptr_array_add(indexer->functions, function);
   return function;
}

static bool
add_call(const struct trace_call *call, void *data)
{
   struct indexer *indexer = data;
   const struct function *function = call->function;
   struct trace_item item = {.position = indexer->position++,
                             .value = call->number};
   if (function->calls)
      g_array_append_val(function->calls, item);

   for (unsigned i = 0; function->names && i < call->names->len; i++) {
      item.value = g_array_index(call->names, uint32_t, i);
      g_array_append_val(function->names, item);
   }
   return indexer->swaps->len + indexer->terminators->len <=
          indexer->last_frame;
}

static GBytes *
serialize(GHashTable *lists)
{
   const size_t head_B =
      sizeof(struct trace_index) +
      g_hash_table_size(lists) * sizeof(struct trace_list_place);
   struct trace_index *head = g_malloc0(head_B);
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
                          (gssize)(list->len * sizeof(struct trace_item)));
   }
   memcpy(file->str, head, head_B);
   g_free(head);
   return g_string_free_to_bytes(file);
}

bool
trace_lists_make(struct trace_lists *lists, const char *trace,
                 const struct spool_options *options)
{
   g_autoptr(GHashTable) by_name = make_empty_lists();
   g_autoptr(GPtrArray) functions = g_ptr_array_new_with_free_func(g_free);
   struct indexer indexer = {
      .lists = by_name,
      .functions = functions,
      .swaps = g_hash_table_lookup(by_name, TRACE_LIST_SWAPS),
      .terminators = g_hash_table_lookup(by_name, TRACE_LIST_TERMINATORS),
      .last_frame = options->frame_end == SPOOL_END_SWAP ? options->last_frame
                                                         : UINT64_MAX,
   };
   const struct trace_visitor visitor = {find_function, add_call, &indexer};

   struct trace_stream stream;
   const bool is_trace = trace_stream_open(&stream, trace);
   const enum trace_end end =
      is_trace ? trace_scan(&stream, &visitor) : TRACE_OF_OTHER_VERSION;
   trace_stream_close(&stream);

   *lists = (struct trace_lists){
      .index = end == TRACE_OF_OTHER_VERSION ? NULL : serialize(by_name),
      .is_cut_short = end == TRACE_CUT_SHORT,
      .frame_count = indexer.swaps->len + indexer.terminators->len,
   };
   return is_trace;
}
