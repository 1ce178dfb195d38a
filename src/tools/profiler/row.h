/* SPDX-License-Identifier: MIT */

/* A frame, pass or draw, as the analysis and the outputs see it. */

#pragma once

#include <jansson.h>

#include "capture/spool.h"

#define STATUS_EXACT      "exact"
#define STATUS_UNVERIFIED "unverified"
#define STATUS_COMPILED   "compiled"
#define STATUS_INCOMPLETE "incomplete"

#define NO_ID (-1)

/* What made a frame take as long as it did. */
enum cause {
   CAUSE_GPU,
   CAUSE_COMPILE,
   CAUSE_UPLOAD,
   CAUSE_READBACK,
   CAUSE_DRAW_CALLS,
   CAUSE_PROGRAM,
   CAUSE_IDLE,
   CAUSE_UNKNOWN,
   CAUSE_COUNT,
};

/* What held the GPU back in a draw. */
enum bottleneck {
   BOTTLENECK_VERTEX,
   BOTTLENECK_FRAGMENT,
   BOTTLENECK_SAMPLER,
   BOTTLENECK_MEMORY,
   BOTTLENECK_COMPUTE,
   BOTTLENECK_PIXEL, /* the fragment shader or the sampler */
   BOTTLENECK_UNKNOWN,
   BOTTLENECK_COUNT,
};

/* The ways in which cost is added up over the frames. */
enum total_kind {
   TOTAL_PROGRAM,
   TOTAL_PASS,
   TOTAL_GROUP,
   TOTAL_DRAW,
   TOTAL_KIND_COUNT,
};

struct frame_info {
   unsigned context_count;

   /* The time of the thread that ended the frame. */
   bool has_times;
   double time_ns[SPOOL_ACTIVITY_COUNT];
   double upload_B;
   double readback_B;

   /* Only the spools tell these. */
   uint32_t call_counts[SPOOL_ACTIVITY_COUNT];
   json_t *longest_call[SPOOL_ACTIVITY_COUNT]; /* as a culprit, or NULL */

   /* Settled once, when the profile is made, whatever range is looked at. */
   bool is_judged;
   enum cause cause;
   bool is_hitch;
   json_t *culprit; /* or NULL */
   double rank_ns;  /* by which the slowest are chosen; NaN if it never ended */
   double cause_ns[CAUSE_COUNT];
   double bottleneck_ns[BOTTLENECK_COUNT];
   double measuring_ns; /* the GPU time that measuring each draw added */
};

/* A draw's time on the GPU when it was repeated alone. NaN where not tried. */
struct experiment {
   double whole_ns;
   double without_pixels_ns;
   double tiny_textures_ns;
   const char *left_out; /* why it was not repeated, or "" */
};

/* Texts are valid UTF-8. A row lasts as long as the call that shows it. */
struct row {
   enum spool_level level;
   uint64_t frame;
   uint32_t context;
   uint32_t pass;
   uint32_t draw;
   uint32_t draw_count;
   uint32_t program;
   uint32_t framebuffer;
   uint32_t named_vertices; /* by a draw's arguments; 0 if they do not say */
   int state;               /* among profile::states, or NO_ID */
   uint64_t program_key;    /* a hash of its sources; 0 if there is none */
   uint64_t call_number;    /* or SPOOL_NO_CALL_NUMBER */

   uint64_t start_ns;
   uint64_t cpu_ns;
   uint64_t compile_ns; /* of cpu_ns */
   uint64_t frame_ns;   /* from swap to swap; 0 if there was no swap */

   const char *status;
   const char *call;
   const char *label;
   const char *group;
   const char *framebuffer_label;
   const double *values; /* see profile_value_count(); NaN for a missing one */
   bool rounds_disagree;

   const struct experiment *experiment; /* or NULL */
   struct frame_info
      *frame_info; /* only for a frame, or a source's part of one */

   /* The analysis adds these to the measured rows. */
   double cost;
   int ids[TOTAL_KIND_COUNT];
   bool has_bottleneck;
   enum bottleneck bottleneck;
};

typedef void row_visitor(struct row *row, void *data);

/* With no text, number or id. */
struct row row_blank(enum spool_level level);

/* The status of the sum of two rows. */
const char *status_of_both(const char *first, const char *second);

/* Adds one to the object's member of that name, unless the status is exact. */
void count_flagged(json_t *counts, const char *status);

void frame_info_copy(struct frame_info *to, const struct frame_info *from);
void frame_info_clear(struct frame_info *info);

extern const char *const activity_names[SPOOL_ACTIVITY_COUNT];
extern const char *const cause_names[CAUSE_COUNT];
extern const char *const bottleneck_names[BOTTLENECK_COUNT];
