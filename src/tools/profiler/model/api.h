/* SPDX-License-Identifier: MIT */

/*
 * A struct api describes one graphics or compute API to the rest of the
 * profiler. The descriptors themselves are in the folder api/.
 *
 * An API's work is shown in one of two ways. Graphics work belongs to contexts,
 * is divided into frames, and is stored in the records of capture/spool.h.
 * Compute work belongs to queues, and is stored in the API's own records, which
 * a struct decoder reads. An API that does both needs no decoder: its layer
 * writes each queue as a context, and the profile shows those contexts as
 * queues if the program ended no frame.
 */

#pragma once

#include "profile.h"

struct status {
   /* A status, such as "failed", says whether a measurement's values can be
    * trusted. This is the number that encodes the status in the temporary files
    * that the profiler writes from inside the profiled program.
    */
   uint32_t code;
   const char *name;
   const char *explanation;
};

/* The profiler loads a library, called a layer, into the profiled program to
 * observe an API. A decoder turns the records that such a library wrote in a
 * format of its own into a struct row for each measured command.
 *
 * The caller first passes every record to survey(), once, which adds the
 * devices, queues and program builds to the profile. Then, each time the
 * measurements are needed, it passes every record to decode(). Both functions
 * return false if the record is damaged. Each profiled process writes one file
 * of records, which is called a stream.
 */
struct decoder {
   /* The start of the name of each process's file of records. */
   const char *prefix;

   /* Returns the state that the decoder's other functions take. *origin_ns is
    * the time from which the profile's times will count. survey() later lowers
    * it to the time of the API's first work, if that is earlier.
    */
   void *(*create)(struct profile *profile, uint64_t *origin_ns);
   bool (*survey)(void *state, const struct record *record);
   void (*end_survey)(void *state);
   bool (*decode)(void *state, const struct record *record,
                  const struct visitor *visitor);
   void (*begin_stream)(void *state, unsigned stream);
   void (*destroy)(void *state);
};

enum call_class {
   /* The profiler does not time the call, so only stack sampling shows its
    * cost.
    */
   CALL_UNTIMED,

   CALL_TIMED, /* The profiler measures how long the call takes. */

   /* The call is timed, and fetches a query's result. A wait for the GPU inside
    * it is blamed on the call and not on the GPU, since the program could have
    * avoided the wait by asking for the result a frame later.
    */
   CALL_QUERY_RESULT,
};

/* Recognises a driver's libraries and the API's calls in a call stack. */
struct driver_code {
   bool (*is_driver_module)(const char *name);

   /* Given a function in the library "module", which belongs to a driver or to
    * the profiler, returns the name of the API call that the function
    * implements. Returns NULL if the function is not an API entry point.
    */
   const char *(*call_of)(const char *module, const char *function);
   enum call_class (*class_of)(const char *call);
};

struct api {
   const char *name;
   const struct driver_code *driver_code;

   /* The statuses, such as "failed", that a measurement of this API's work can
    * have. The last entry's name is NULL.
    */
   const struct status *statuses;

   /* Decides which measurements (rows) are added up together. "kind" says what
    * they are grouped by, such as shader program or kernel. Sets *key so that
    * rows of the same group get equal keys. Returns false if that grouping does
    * not apply to the row, as with a draw when grouping by kernel.
    */
   bool (*key_of)(const struct profile *profile, const struct row *row,
                  enum total_kind kind, struct total_key *key);

   /* The members from here to read_statistics are for an API whose work is
    * recorded by context and frame. add_findings() appends to "rules" the
    * possible conclusions about what limits the frames' speed.
    */
   void (*add_findings)(const struct profile *profile, struct rules *rules);

   /* The API's word for a set of linked shaders, such as "pipeline". */
   const char *code_noun;

   /* A sentence that tells the user that hardware counters and --explain do not
    * work with this API. It is NULL if they do work.
    */
   const char *lacks;

   /* Returns the name to show for a context's API. "api" is the code for that
    * API, or for a variant of it, that was recorded in spool_context::api.
    */
   const char *(*context_name)(uint32_t api);

   const char *const *cause_advice;
   const char *const *bottleneck_advice;
   enum work_kind (*kind_of)(const char *call);

   /* Estimates what a shader program does from "sources", its list of struct
    * source, which is NULL if the source is unknown.
    */
   struct code_traits (*traits_of)(const GPtrArray *sources);

   /* The GPU time that is added to a draw, on real hardware, by timing the draw
    * separately from its neighbours. The analysis subtracts this from the
    * draw's measured time to estimate its true cost.
    */
   double measuring_ns;

   /* True if the GPU gets commands only after they have all been recorded in a
    * command buffer. Then a GPU timer never includes time spent waiting for the
    * program, and a draw call does none of the drawing itself.
    */
   bool submits_whole_work;

   /* Set only for an API whose shaders are binaries. It appends to "sources"
    * one shader's disassembly, and any source text embedded in the binary, each
    * as a struct source.
    */
   void (*read_binary)(GPtrArray *sources, const char *stage, const void *bytes,
                       size_t size_B);

   /* Optional. Fills in the shader's statistics, such as its instruction count,
    * by parsing shader::message.
    */
   void (*read_statistics)(struct shader *shader);

   /* The remaining members are for an API whose work can be shown as commands
    * in queues. add_queue_findings() appends to "rules" the possible
    * conclusions about what limits such a program's speed.
    */
   void (*add_queue_findings)(const struct profile *profile,
                              struct rules *rules);

   /* The key under which a saved .json profile stores this API's command
    * queues. `crocus-perf diff` also uses it as the prefix of the names under
    * which it compares the total times of the kernels and of the transfers.
    */
   const char *member;

   /* The environment variable that makes the API's loader load layer_library,
    * the profiler's library that observes the API's calls.
    */
   const char *layer_variable;

   const char *layer_library;

   /* The metrics of a queue's commands. The last entry's symbol is NULL. */
   const struct metric *metrics;

   const struct decoder *decoder;

   /* Optional. Returns advice on a kernel launch that is set up badly, or NULL
    * if nothing is wrong with it.
    */
   const char *(*advise)(const struct row *launch, const struct device *device);
};

/* Returns the advice to show for frames that are slow for this cause. A profile
 * that was read from a file has the causes that the crocus-perf which wrote the
 * file found, along with its advice on them. That saved advice takes precedence
 * over the advice built into this version.
 */
static inline const char *
profile_advice(const struct profile *profile, enum cause cause)
{
   return profile->saved_advice[cause]
             ?: profile->columns.api->cause_advice[cause];
}

/* Returns the advice to show for draws whose speed is limited by this part of
 * the GPU. If the profile was read from a file that contains such advice, that
 * takes precedence over the advice built into this version of crocus-perf.
 */
static inline const char *
profile_bottleneck_advice(const struct profile *profile,
                          enum bottleneck bottleneck)
{
   return profile->saved_bottleneck_advice[bottleneck]
             ?: profile->columns.api->bottleneck_advice[bottleneck];
}

/* Adds to the profile the metrics that are measured for the API's queued
 * commands, and the explanations of the statuses, such as "failed", that those
 * measurements can have. Call it for each API that has command queues in the
 * profile. The queues of all APIs are analysed together, and a .json profile
 * stores them all under the key (api::member) of the API that was added first.
 */
void profile_use_queues(struct profile *profile, const struct api *api);
