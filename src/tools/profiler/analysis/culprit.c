/* SPDX-License-Identifier: MIT */

#include "culprit.h"

#include <inttypes.h>

#include "common/format.h"
#include "profiler/json_values.h"

/* Of the frame's GPU time, for one draw or pass to take the blame. */
#define LEAST_SHARE 0.1

static void
append_object(GString *text, const char *kind, uint32_t name, const char *label)
{
   g_string_append_printf(text, "%s %" PRIu32, kind, name);
   if (label[0])
      g_string_append_printf(text, " \"%s\"", label);
}

/* Ends the sentence with the time and the place in the trace. */
static json_t *
pack(GString *text, const struct spool_culprit *call, const char *name,
     const char *label)
{
   const bool has_number = call->call_number != SPOOL_NO_CALL_NUMBER;
   g_string_append_printf(text, ", %s",
                          format_value((double)call->ns, "ns").text);
   if (has_number)
      g_string_append_printf(text, ", at call %" PRIu64, call->call_number);

   return json_pack("{so so so so so sI so}", "text", json_from_text(text->str),
                    "call", json_from_text(name), "program",
                    json_from_index(call->program, call->program), "label",
                    json_from_text(label), "bytes",
                    json_from_index(call->size_B, call->size_B), "time_ns",
                    (json_int_t)call->ns, "call_number",
                    json_from_index(has_number, call->call_number));
}

json_t *
culprit_from_call(const struct spool_culprit *call, const char *name,
                  const char *label)
{
   g_autoptr(GString) text = g_string_new(NULL);
   if (call->activity == SPOOL_IN_COMPILE && (call->program || call->shader)) {
      append_object(text, call->program ? "shader program" : "shader",
                    call->program ? call->program : call->shader, label);
      g_string_append(text, " in ");
   }
   g_string_append(text, name);
   if (call->size_B)
      g_string_append_printf(text, " of %s",
                             format_value((double)call->size_B, "bytes").text);
   return pack(text, call, name, label);
}

static json_t *
culprit_from_row(const struct row *row)
{
   const bool is_draw = row->level == SPOOL_DRAW;
   const struct spool_culprit call = {
      .ns = (uint64_t)row->cost,
      .program = is_draw ? row->program : 0,
      .call_number = row->call_number,
   };

   g_autoptr(GString) text = g_string_new(row->call);
   if (!is_draw)
      append_object(text, "the pass on framebuffer", row->framebuffer,
                    row->label);
   else if (row->program)
      append_object(text, " with shader program", row->program, row->label);
   return pack(text, &call, row->call, row->label);
}

static json_t *
longer_of(json_t *first, json_t *second)
{
   return !first || member_number(second, "time_ns") >
                       member_number(first, "time_ns")
             ? second
             : first;
}

json_t *
culprit_of_frame(const struct frame_info *info, const struct row *costliest)
{
   json_t *const *calls = info->longest_call;
   switch (info->cause) {
   case CAUSE_GPU:
      return costliest &&
                   costliest->cost >= LEAST_SHARE * info->cause_ns[CAUSE_GPU]
                ? culprit_from_row(costliest)
                : NULL;
   case CAUSE_COMPILE:
      return json_incref(calls[SPOOL_IN_COMPILE]);
   case CAUSE_UPLOAD:
      return json_incref(calls[SPOOL_IN_UPLOAD]);
   case CAUSE_READBACK:
      return json_incref(
         longer_of(calls[SPOOL_IN_READBACK], calls[SPOOL_IN_WAIT]));
   default:
      return NULL;
   }
}
