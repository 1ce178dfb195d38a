/* SPDX-License-Identifier: MIT */

#include "saved_head.h"

#include <string.h>

#include "common/cli.h"
#include "common/format.h"
#include "profiler/api/apis.h"
#include "profiler/format/tables.h"
#include "profiler/model/secrets.h"

bool
saved_head_check_format(const char *path, json_t *head)
{
   const char *format;
   double version;
   if (json_unpack(head, "{ss sF}", "format", &format, "version", &version) !=
          0 ||
       strcmp(format, PROFILE_FORMAT) != 0) {
      cli_error("%s is not a .json result of 'crocus-perf run' or 'replay'",
                path);
      return false;
   }
   if (version != PROFILE_FORMAT_VERSION)
      cli_error("%s has format version %g, and this crocus-perf reads version "
                "%d; open it with the crocus-perf that wrote it",
                path, version, PROFILE_FORMAT_VERSION);
   return version == PROFILE_FORMAT_VERSION;
}

/* Adds to "head", a saved profile's outer JSON object, the members that files
 * of early versions lack. The only fault that such a file records is
 * unread_rows, the number of measurements whose results had not been read when
 * the program ended. So the file counts as complete if that number is 0.
 */
static void
convert_old_head(json_t *head, int64_t unread_rows)
{
   json_auto_t *defaults = json_pack(
      "{si si sI sb s[o*]}", "runs", 1, "replay_passes", 0, "lost_rows",
      (json_int_t)unread_rows, "complete", !unread_rows, "problems",
      unread_rows
         ? json_sprintf("%s lost",
                        format_plural(unread_rows, "row was", "rows were").text)
         : NULL);
   json_object_update_missing(head, defaults);
}

static void
read_totals(struct profile *profile, const json_t *head)
{
   for (unsigned kind = 0; kind < TOTAL_TABLE_COUNT; kind++) {
      const struct total_table *table = &total_tables[kind];
      profile->saved_totals[kind] = list_new(profile->pool, g_free);
      size_t i;
      const json_t *item;
      json_array_foreach(json_object_get(head, table->name), i, item) {
         struct total *total =
            list_add(profile->saved_totals[kind], (struct total){0});
         members_read(item, table->identity, total, profile->pool);
         members_read(item, table->in_table, total, profile->pool);
         profile->options.explains |=
            total->experiment.left_out || total->experiment.whole_ns > 0;
         if (total->row.code_key && total->sources->len)
            g_hash_table_insert(
               profile->sources,
               g_memdup2(&total->row.code_key, sizeof(uint64_t)),
               total->sources);
      }
   }
}

static const char *
advice_in(const json_t *advice, const char *list, const char *name)
{
   const char *text =
      json_string_value(json_object_get(json_object_get(advice, list), name));
   return text ? text_printable(text) : NULL;
}

static void
read_advice(struct profile *profile, const json_t *advice)
{
   for (unsigned cause = 0; cause < CAUSE_COUNT; cause++)
      profile->saved_advice[cause] =
         advice_in(advice, "causes", cause_names[cause]);
   for (unsigned stage = 0; stage < BOTTLENECK_COUNT; stage++)
      profile->saved_bottleneck_advice[stage] =
         advice_in(advice, "bottlenecks", bottleneck_names[stage]);
}

/* Returns whether the profile's main device renders on the CPU. A saved file
 * records that for each context. Older files do not, so a device whose name
 * starts with "llvmpipe" also counts.
 */
static bool
first_device_is_software(const struct profile *profile)
{
   for (unsigned i = 0; i < profile->contexts->len; i++) {
      const struct context *context = profile->contexts->pdata[i];
      if (context->is_software > 0 &&
          g_strcmp0(context->device, profile->first.device) == 0)
         return true;
   }
   return g_str_has_prefix(profile->first.device, "llvmpipe");
}

bool
saved_head_read(struct profile *profile, json_t *head)
{
   const json_t *summary = json_object_get(head, "summary");
   profile->unread_rows = (int64_t)fmin(
      fmax(json_number_value(json_object_get(summary, "unread_rows")), 0),
      0x1p62);
   convert_old_head(head, profile->unread_rows);
   members_read(head, profile_members, profile, profile->pool);
   secrets_mask_command(profile->command);
   profile->options.is_replay = profile->replay_passes > 0;
   profile->first.is_software = first_device_is_software(profile);
   read_totals(profile, head);
   read_advice(profile, json_object_get(head, "advice"));

   size_t i;
   const json_t *item;
   json_array_foreach(json_object_get(summary, "flagged"), i, item) {
      struct flag flag;
      members_read(item, flag_members, &flag, NULL);
      g_hash_table_insert(profile->explanations, (char *)flag.status,
                          (char *)flag.explanation);
   }
   return profile->options.level <= SPOOL_DRAW && profile->run_count >= 1 &&
          profile->run_count <= MAX_RUNS && columns_read(profile, head);
}

/* Gives the columns of queued commands the descriptions that were saved with
 * them, which another version may have worded differently.
 */
static void
read_queue_descriptions(struct profile *profile, const json_t *saved_metrics)
{
   const GPtrArray *metrics = profile->queue_columns.metrics;
   size_t i;
   const json_t *item;
   json_array_foreach(saved_metrics, i, item) {
      struct metric saved = {0};
      members_read(item, queue_metric_members, &saved, NULL);
      const int column = metrics_find(metrics, saved.symbol);
      if (column != NONE && *saved.description)
         metric_at(metrics, column)->description = saved.description;
   }
}

bool
saved_head_read_queues(struct profile *profile, const struct api *api,
                       const json_t *member)
{
   profile_use_queues(profile, api);
   members_read(member, queue_members, profile, profile->pool);

   size_t i;
   const json_t *item;
   json_array_foreach(json_object_get(member, "repeats"), i, item)
      members_read(item, run_totals_members,
                   list_add(profile->later_totals, (struct queue_totals){0}),
                   profile->pool);

   /* Older files lack the hash that identifies a built program, so make one
    * from its source and options. A build without a source gets a value that no
    * other build has.
    */
   FOR_EACH(struct build, build, profile->builds) {
      if (!build->code_key)
         build->code_key = build->source
                              ? (uint64_t)g_str_hash(build->source) << 32 |
                                   g_str_hash(build->options)
                              : (uint64_t)build->number + 1;
   }
   profile_share_sources(profile);
   for (i = 0; i < profile->devices->len; i++)
      ((struct device *)profile->devices->pdata[i])->number = (int64_t)i;
   FOR_EACH(struct queue, queue, profile->queues) {
      const struct api *own = apis_named(queue->api_name, api);
      if (!list_at(profile->devices, queue->device) || !own->member)
         return false;
      queue->api_name = own->name;
      profile_use_queues(profile, own);
   }
   read_queue_descriptions(profile, json_object_get(member, "metrics"));
   return profile->queues->len > 0;
}
