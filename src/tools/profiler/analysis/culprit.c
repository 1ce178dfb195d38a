/* SPDX-License-Identifier: MIT */

#include "culprit.h"

#include <inttypes.h>

#include "common/format.h"
#include "profiler/json_values.h"

/* Of the frame's GPU time, for one program or pass to take the blame. */
#define LEAST_SHARE 0.1

/* Of an activity's time, for its longest call to tell the whole story. */
#define MOST_OF_IT 0.8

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
culprit_from_suspect(const struct suspect *suspect)
{
   const struct row *row = &suspect->longest;
   const bool is_draw = row->level == SPOOL_DRAW;
   const struct spool_culprit call = {
      .ns = (uint64_t)suspect->gpu_ns,
      .program = is_draw ? row->program : 0,
      .call_number = row->call_number,
   };

   g_autoptr(GString) text = g_string_new(row->call);
   if (suspect->row_count > 1)
      g_string_printf(text, "%" PRIu64 " %s", suspect->row_count,
                      is_draw ? "draws" : "passes");
   else if (!is_draw)
      g_string_assign(text, "the pass");

   if (!is_draw)
      append_object(text, " on framebuffer", row->framebuffer, row->label);
   else if (row->program)
      append_object(text, " with shader program", row->program, row->label);
   else if (suspect->row_count > 1)
      g_string_append_printf(text, " by %s", row->call);
   return pack(text, &call, row->call, row->label);
}

static json_t *
culprit_from_draw_count(const struct row *frame)
{
   const struct spool_culprit calls = {
      .ns = (uint64_t)frame->frame_info->cause_ns[CAUSE_DRAW_CALLS],
      .call_number = SPOOL_NO_CALL_NUMBER,
   };
   g_autoptr(GString) text = g_string_new(NULL);
   g_string_printf(text, "%" PRIu32 " draws", frame->draw_count);
   return frame->draw_count > 1 ? pack(text, &calls, "", "") : NULL;
}

/* Says so if the call is only one of many. Their size may be 0. */
static json_t *
culprit_from_activity(const struct frame_info *info,
                      enum spool_activity activity, double size_B)
{
   json_t *longest = info->longest_call[activity];
   if (!longest || info->call_counts[activity] < 2 ||
       member_number(longest, "time_ns") >=
          MOST_OF_IT * info->time_ns[activity])
      return json_incref(longest);

   g_autoptr(GString) text = g_string_new(member_text(longest, "text"));
   g_string_append_printf(text, "; %" PRIu32 " such calls took %s",
                          info->call_counts[activity],
                          format_value(info->time_ns[activity], "ns").text);
   if (size_B > 0)
      g_string_append_printf(text, " for %s",
                             format_value(size_B, "bytes").text);
   json_t *culprit = json_copy(longest);
   json_object_set_new(culprit, "text", json_string(text->str));
   return culprit;
}

static json_t *
culprit_from_compiles(const struct frame_info *info)
{
   json_auto_t *longest = culprit_from_activity(info, SPOOL_IN_COMPILE, 0);
   const double whole_ns = info->cause_ns[CAUSE_COMPILE];
   const double in_calls_ns = info->time_ns[SPOOL_IN_COMPILE];
   if (!longest || in_calls_ns >= MOST_OF_IT * whole_ns)
      return json_incref(longest);

   json_t *culprit = json_copy(longest);
   json_object_set_new(
      culprit, "text",
      json_sprintf("%s; then a wait of %s for the driver",
                   member_text(longest, "text"),
                   format_value(whole_ns - in_calls_ns, "ns").text));
   return culprit;
}

json_t *
culprit_of_frame(const struct row *frame, const struct suspect *suspect)
{
   const struct frame_info *info = frame->frame_info;
   switch (info->cause) {
   case CAUSE_GPU:
      return suspect &&
                   suspect->gpu_ns >= LEAST_SHARE * info->cause_ns[CAUSE_GPU]
                ? culprit_from_suspect(suspect)
                : NULL;
   case CAUSE_COMPILE:
      return culprit_from_compiles(info);
   case CAUSE_UPLOAD:
      return culprit_from_activity(info, SPOOL_IN_UPLOAD, info->upload_B);
   case CAUSE_READBACK:
      /* The GPU's part of a wait is not in this cause. */
      return info->time_ns[SPOOL_IN_READBACK] >=
                   info->cause_ns[CAUSE_READBACK] / 2
                ? culprit_from_activity(info, SPOOL_IN_READBACK,
                                        info->readback_B)
                : culprit_from_activity(info, SPOOL_IN_WAIT, 0);
   case CAUSE_DRAW_CALLS:
      return culprit_from_draw_count(frame);
   default:
      return NULL;
   }
}
