/* SPDX-License-Identifier: MIT */

/*
 * All that the command knows of an API. The descriptors are in api/.
 *
 * An API works in contexts, which have frames and write the spool's own
 * records, or in queues, whose records its decoder turns into the model. An API
 * whose contexts are queues has both parts, but needs no decoder: the profile
 * shows its contexts as queues if the program has ended no frame.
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
   const char *(*call_of)(const char *module, const char *function);
   enum call_class (*class_of)(const char *call);
};

struct api {
   const char *name;
   const struct driver_code *driver_code;
   const struct status *statuses; /* up to one without a name */

   /* False if the row has no total of that kind. */
   bool (*key_of)(const struct profile *profile, const struct row *row,
                  enum total_kind kind, struct total_key *key);

   /* With contexts. */
   void (*add_findings)(const struct profile *profile, struct rules *rules);
   const char *code_noun; /* what it calls a code object */
   const char *lacks;     /* a sentence, if it has no counters or experiments */
   const char *(*context_name)(uint32_t api); /* for spool_context::api */
   const char *const *cause_advice;
   const char *const *bottleneck_advice;
   enum work_kind (*kind_of)(const char *call);
   struct code_traits (*traits_of)(const GPtrArray *sources); /* or NULL */

   /* The GPU time that any draw shows on hardware once it is measured alone. */
   double measuring_ns;

   /* The GPU gets its commands only when they are complete. So no timer runs
    * while it waits for the program, and no call does the work of a draw.
    */
   bool submits_whole_work;

   /* For an API with binary shaders: adds a struct source for each text that it
    * can make of one.
    */
   void (*read_binary)(GPtrArray *sources, const char *stage, const void *bytes,
                       size_t size_B);

   /* Optional: takes the figures from a message that the layer has written. */
   void (*read_statistics)(struct shader *shader);

   /* With queues. */
   void (*add_queue_findings)(const struct profile *profile,
                              struct rules *rules);
   const char *member; /* of the .json file, and the prefix of sums in `diff` */
   const char *layer_variable; /* through which its loader finds our layer */
   const char *layer_library;
   const struct metric *metrics; /* up to one without a symbol */
   const struct decoder *decoder;

   /* Optional: what is wrong with a launch and how to mend it, or NULL. */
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

/* For each API of which the profile has queues. The queues of several APIs are
 * judged together, and are saved under the first one's member.
 */
void profile_use_queues(struct profile *profile, const struct api *api);
