/* SPDX-License-Identifier: MIT */

#include "stack_tables.h"

#include <inttypes.h>

#include "profiler/model/sample_store.h"

/* A .json profile stores stack samples in groups of consecutive samples of one
 * thread. A group has at most this many.
 */
#define SAMPLES_IN_ITEM 256

/* Deeper stacks are rejected when a file is read, because code that displays a
 * stack may recurse once for each function.
 */
#define MAX_STACK_DEPTH 8192

#define AT(field)        FIELD_OF(struct T, field)
#define SAME(field)      #field, AT(field)
#define ITEMS(of, table) .members = (table), .item_B = sizeof(struct of)

/* clang-format off */
#define T thread
static const struct member thread_members[] = {
   {"thread", AT(id)}, {SAME(process)}, {SAME(name)}, {0},
};
#undef T

#define T module
static const struct member module_members[] = {
   {SAME(name)}, {SAME(path)}, {SAME(build_id), AS_NULL},
   {"executable", AT(is_executable)}, {"profiler", AT(is_profiler)}, {0},
};
#undef T

#define T function
static const struct member function_members[] = {
   {SAME(name)}, {SAME(has_symbol)}, {"inlined", AT(is_inlined)}, {SAME(module)},
   {SAME(file), AS_NULL}, {SAME(line)}, {0},
};
#undef T

#define T stack
static const struct member call_stack_members[] = {
   {SAME(function)}, {SAME(caller)}, {"cut_short", AT(is_cut_short)}, {0},
};
#undef T

#define T stacks
static const struct member head_members[] = {
   {SAME(method), .names = sampling_method_names}, {SAME(why_none), AS_NULL},
   {SAME(interval_ns)}, {SAME(poll_interval_ns)},
   {SAME(threads), ITEMS(thread, thread_members)},
   {SAME(modules), ITEMS(module, module_members)},
   {SAME(functions), ITEMS(function, function_members)}, {0},
};
#undef T
/* clang-format on */

/* A stack sample is saved as a JSON array, and these are the indices of its
 * elements. The last two are written only for a thread that is blocked.
 */
enum {
   DURATION_US,
   STATE,
   STACK,
   COUNT,
   WAIT,
   WAITS_FOR
};

struct sample_list {
   FILE *file;
   bool has_items;

   /* The number of samples in the JSON item that is being written, or 0 if no
    * item is open.
    */
   unsigned length;

   int64_t thread;
   double end_ns;
};

static void
put_index(FILE *file, int64_t index)
{
   if (index == NONE)
      fputs(",null", file);
   else
      fprintf(file, ",%" PRId64, index);
}

static void
end_item(struct sample_list *list)
{
   if (list->length)
      fputs("]}", list->file);
   list->length = 0;
}

static void
put_sample(const struct sample *sample, void *data)
{
   struct sample_list *list = data;
   FILE *file = list->file;
   if (list->length == SAMPLES_IN_ITEM || sample->thread != list->thread ||
       sample->start_ns != list->end_ns)
      end_item(list);
   if (!list->length)
      fprintf(file, "%s\n{\"thread\":%" PRId64 ",\"start_ns\":%.0f,\"list\":[",
              list->has_items ? "," : "", sample->thread, sample->start_ns);

   fprintf(file, "%s[%.15g,%d", list->length++ ? "," : "",
           sample->duration_ns / 1000, sample->state);
   put_index(file, sample->stack);
   put_index(file, sample->count);
   if (sample->state == THREAD_WAITING || sample->state == THREAD_IO) {
      put_index(file, sample->wait);
      put_index(file, sample->waits_for);
   }
   fputc(']', file);
   list->has_items = true;
   list->thread = sample->thread;
   list->end_ns = sample->start_ns + sample->duration_ns;
}

static json_t *
write_names(const char *const *names)
{
   json_t *array = json_array();
   for (; *names; names++)
      json_array_append_new(array, json_string(*names));
   return array;
}

void
stacks_write(FILE *file, const struct stacks *stacks, double from_ns,
             double to_ns)
{
   json_auto_t *head = members_write(NULL, head_members, stacks);
   json_object_set_new(head, "states", write_names(thread_state_names));
   json_object_set_new(head, "waits", write_names(wait_kind_names));
   fputs("\"stacks\": ", file);
   json_dumpf(head, file, JSON_COMPACT);

   fputs(",\n\"call_stacks\": [", file);
   FOR_EACH(const struct stack, stack, stacks->tree) {
      json_auto_t *item = members_write(NULL, call_stack_members, stack);
      if (!stack->is_cut_short)
         json_object_del(item, "cut_short");
      fputs(stack_index ? ",\n" : "\n", file);
      json_dumpf(item, file, JSON_COMPACT);
   }

   struct sample_list list = {file};
   fputs("\n],\n\"samples\": [", file);
   stacks_read(stacks, NONE, from_ns, to_ns, put_sample, &list);
   end_item(&list);
   fputs("\n]", file);
}

bool
stacks_read_head(struct stacks *stacks, const json_t *object, GPtrArray *pool)
{
   members_read(object, head_members, stacks, pool);
   FOR_EACH(const struct function, function, stacks->functions) {
      if (!list_at(stacks->modules, function->module))
         return false;
   }
   if (stacks->method != SAMPLING_NONE)
      stacks->why_none = NULL;
   return stacks->method == SAMPLING_NONE
             ? stacks->why_none != NULL
             : stacks->method != NONE && stacks->interval_ns > 0 &&
                  stacks->poll_interval_ns > 0;
}

bool
stacks_read_call_stack(struct stacks *stacks, const json_t *item)
{
   struct stack stack;
   members_read(item, call_stack_members, &stack, NULL);
   const bool has_caller = !json_is_null(json_object_get(item, "caller"));
   if (!list_at(stacks->functions, stack.function) ||
       (has_caller && !stack_at(stacks, stack.caller)))
      return false;

   unsigned depth = 0;
   for (const struct stack *outer = &stack; outer && depth <= MAX_STACK_DEPTH;
        outer = stack_at(stacks, outer->caller))
      depth++;
   list_add(stacks->tree, stack);
   return depth <= MAX_STACK_DEPTH;
}

/* Reads an index that must be below "count", and returns false if it is not
 * valid. If may_lack is set, an absent or null value is valid, and gives NONE.
 */
static bool
read_index(const json_t *value, double count, bool may_lack, int64_t *index)
{
   const double number = json_number_value(value);
   const bool is_valid = json_is_number(value) && number >= 0 && number < count;
   *index = is_valid ? (int64_t)number : NONE;
   return is_valid || (may_lack && (!value || json_is_null(value)));
}

static bool
read_sample(const struct stacks *stacks, const json_t *array,
            struct sample *sample)
{
   int64_t state, wait;
   sample->duration_ns =
      round(json_number_value(json_array_get(array, DURATION_US)) * 1000);
   if (!(sample->duration_ns > 0 && sample->duration_ns < 0x1p53) ||
       !read_index(json_array_get(array, STATE), THREAD_STATE_COUNT, false,
                   &state) ||
       !read_index(json_array_get(array, STACK), stacks->tree->len, true,
                   &sample->stack) ||
       !read_index(json_array_get(array, COUNT), 0x1p31, false,
                   &sample->count) ||
       !read_index(json_array_get(array, WAIT), WAIT_KIND_COUNT, true, &wait) ||
       !read_index(json_array_get(array, WAITS_FOR), stacks->threads->len, true,
                   &sample->waits_for))
      return false;
   sample->state = (int)state;
   sample->wait = (int)MAX(wait, WAIT_UNKNOWN);
   return true;
}

bool
stacks_read_samples(struct stacks *stacks, const json_t *item)
{
   const json_t *start = json_object_get(item, "start_ns");
   const json_t *list = json_object_get(item, "list");
   struct sample sample = {.start_ns = json_number_value(start)};
   if (!read_index(json_object_get(item, "thread"), stacks->threads->len, false,
                   &sample.thread) ||
       !json_is_number(start) || fabs(sample.start_ns) >= 0x1p53 ||
       !json_is_array(list) ||
       sample.start_ns < sample_store_end_ns(stacks->samples, sample.thread))
      return false;

   for (size_t i = 0; i < json_array_size(list); i++) {
      if (!read_sample(stacks, json_array_get(list, i), &sample))
         return false;
      stacks_add_sample(stacks, &sample);
      sample.start_ns += sample.duration_ns;
   }
   if (json_array_size(list) < SAMPLES_IN_ITEM)
      sample_store_end_thread(stacks->samples, sample.thread);
   return true;
}
