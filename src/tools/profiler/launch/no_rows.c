/* SPDX-License-Identifier: MIT */

#include "no_rows.h"

#include <inttypes.h>
#include <string.h>

#include "common/driver.h"
#include "profiler/api/apis.h"

/* Returns a message if the program loaded a library with RTLD_DEEPBIND, and
 * otherwise NULL. Such a library calls the API's real functions directly, and
 * not our preloaded wrappers, so its work is not measured.
 */
static char *
blame_deep_binding(const struct spool_session *session)
{
   g_autofree char *path = g_utf8_make_valid(
      session->deep_bound,
      strnlen(session->deep_bound, sizeof(session->deep_bound)));
   return path[0]
             ? g_strdup_printf(
                  "the program loaded %s with RTLD_DEEPBIND, so that library's "
                  "calls bypass the profiler's layer. Make the program load it "
                  "without that flag",
                  path)
             : NULL;
}

static char *
explain_no_context(const struct spool_session *session,
                   const struct run_clues *clues)
{
   char *text = session->process_count
                   ? NULL
                   : hidden_layer_explain_file(&clues->hiding, clues->program);
   if (text)
      return text;
   if (clues->missed.path)
      return hidden_layer_explain_process(&clues->hiding, &clues->missed);
   if (apis_unseen(session))
      return g_strdup(apis_unseen(session));
   if (clues->survivor)
      return g_strdup_printf(
         "%s ended, and left '%s' running in the background. Run "
         "that program directly, or keep it in the foreground",
         clues->program, clues->survivor);

   text = hidden_layer_explain_starts(&clues->hiding)
             ?: blame_deep_binding(session);
   return text ? text : g_strdup(apis_unused(session, driver_is_simulated()));
}

static char *
explain_no_frames(const struct spool_session *session)
{
   const uint64_t first_frame = session->options.first_frame;
   if (session->capture == SPOOL_CAPTURE_NOT_YET)
      return g_strdup("the program ended before the capture started. Start the "
                      "capture sooner, or let the program run for longer");
   if (first_frame && session->frames_ended <= first_frame)
      return g_strdup_printf("--frames starts at %" PRIu64
                             ", but the program ended after %" PRIu64
                             " frame%s. The first frame has the number 0",
                             first_frame, session->frames_ended,
                             session->frames_ended == 1 ? "" : "s");
   if (session->unread_rows || session->lost_rows)
      return g_strdup("every row was lost");
   if (!session->context_count && session->stream_count)
      return g_strdup_printf("no %s command was enqueued", queue_api->name);
   return g_strdup(session->capture == SPOOL_CAPTURE_OVER
                      ? "nothing was drawn during the capture"
                      : "nothing was drawn");
}

void
no_rows_explain(struct spool_session *session, const struct run_clues *clues)
{
   g_autofree char *missed =
      clues->missed.path && !clues->missed.has_other_layer
         ? hidden_layer_explain_process(&clues->hiding, &clues->missed)
         : NULL;
   g_strlcpy(session->why_process_missed, missed ?: "",
             sizeof(session->why_process_missed));

   const bool has_context =
      session->context_count || session->stream_count || session->frames_ended;
   g_autofree char *reason = missed        ? g_strdup(missed)
                             : has_context ? explain_no_frames(session)
                                           : explain_no_context(session, clues);
   g_strlcpy(session->why_nothing, reason, sizeof(session->why_nothing));
}
