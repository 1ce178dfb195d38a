/* SPDX-License-Identifier: MIT */

/*
 * All that the command knows of an API. The descriptors are in api/.
 *
 * An API works in contexts, which have frames and write the spool's own
 * records, or in queues, whose records its decoder turns into the model.
 */

#pragma once

#include "profile.h"

struct status {
   uint32_t code; /* in the spool */
   const char *name;
   const char *explanation;
};

/* The reader goes through all streams with `survey` once, and with `decode` for
 * each reading. Both return false for a damaged record.
 */
struct decoder {
   const char *prefix; /* of the streams' file names */

   /* Lowers *origin_ns to the time of the first work. */
   void *(*create)(struct profile *profile, uint64_t *origin_ns);
   bool (*survey)(void *state, const struct record *record);
   void (*end_survey)(void *state);
   bool (*decode)(void *state, const struct record *record,
                  const struct visitor *visitor);
   void (*begin_stream)(void *state, unsigned stream);
   void (*destroy)(void *state);
};

enum call_class {
   CALL_UNTIMED,      /* only stack samples show its time */
   CALL_TIMED,        /* the layer measures its time */
   CALL_QUERY_RESULT, /* likewise; it may wait for a query's result */
};

/* How drivers appear in call stacks. */
struct driver_code {
   bool (*is_driver_module)(const char *name);

   /* For a function of a driver or layer: the API call that it is, or NULL. */
   const char *(*call_of)(const char *function);
   enum call_class (*class_of)(const char *call);
};

struct api {
   const char *name;
   const struct driver_code *driver_code;
   const struct status *statuses; /* up to one without a name */

   /* False if the row has no total of that kind. */
   bool (*key_of)(const struct profile *profile, const struct row *row,
                  enum total_kind kind, struct total_key *key);
   void (*add_findings)(const struct profile *profile, struct rules *rules);

   /* With contexts. */
   const char *(*context_name)(uint32_t api); /* for spool_context::api */
   const char *const *cause_advice;
   const char *const *bottleneck_advice;
   enum work_kind (*kind_of)(const char *call);
   struct code_traits (*traits_of)(const GPtrArray *sources); /* or NULL */

   /* With queues. */
   const char *member; /* of the .json file, and the prefix of sums in `diff` */
   const char *layer_variable; /* through which its loader finds our layer */
   const char *layer_library;
   const struct metric *metrics; /* up to one without a symbol */
   const struct decoder *decoder;

   /* What is wrong with a launch and how to mend it, or NULL. */
   const char *(*advise)(const struct row *launch, const struct device *device);
};

/* A saved profile keeps its causes, so it also keeps the sentences that say
 * what those causes meant to the version that found them.
 */
static inline const char *
profile_advice(const struct profile *profile, enum cause cause)
{
   return profile->saved_advice[cause]
             ?: profile->columns.api->cause_advice[cause];
}

/* For a profile that has queues of that API. */
static inline void
profile_use_queues(struct profile *profile, const struct api *api)
{
   for (const struct metric *metric = api->metrics; metric->symbol; metric++)
      list_add(profile->queue_columns.metrics, *metric);
   for (const struct status *status = api->statuses; status->name; status++)
      g_hash_table_insert(profile->explanations, (char *)status->name,
                          (char *)status->explanation);
   columns_settle(&profile->queue_columns, api);
}
