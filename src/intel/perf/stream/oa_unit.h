/* SPDX-License-Identifier: MIT */

/*
 * The one owner of a GPU's OA unit in this process, shared by all screens and
 * contexts. The kernel allows one stream, with one set, so it decides who gets
 * it; and it changes or closes the stream only once the GPU has passed every
 * snapshot that counts on it.
 */

#ifndef OA_UNIT_H
#define OA_UNIT_H

#include "util/simple_mtx.h"

#include "metrics/oa_catalog.h"
#include "oa_lookback.h"
#include "query/oa_spans.h"
#include "oa_stream.h"

struct oa_unit {
   /* Constant. */
   struct oa_kernel kernel;
   struct oa_device device;
   struct oa_catalog *catalog;
   enum oa_status hidden; /* why the catalog lacks the GPU's sets, if it does */

   /* Held, outside "lock", while the stream changes or a queue leaves. */
   simple_mtx_t switch_lock;
   /* Guards the rest, and is never held across a wait for the GPU. */
   simple_mtx_t lock;

   struct list_head queues;
   struct oa_stream stream;
   int set;              /* the stream's; OA_NO_SET if it is not one of ours */
   uint64_t foreign_id;  /* the kernel's id of that other set */
   uint64_t context_key; /* the one context that it counts, or 0 for all */
   unsigned users;       /* measurements that are active on the stream */
   unsigned holders;     /* clients for whom it stays open */
   struct oa_lookback lookback;

   uint32_t explained; /* atomic: the statuses that the log has had */

   /* The registry's. */
   struct list_head link;
   unsigned references;
};

/* NULL if out of memory or descriptors. The GPU must have an oa_platform. */
struct oa_unit *oa_unit_get(int drm_fd, const struct intel_device_info *info);
void oa_unit_put(struct oa_unit *unit);

/* Logs the cause and its cure, the first time. */
void oa_unit_explain(struct oa_unit *unit, enum oa_status status);

struct oa_claim {
   const struct oa_request *request; /* with a preferred set that supplies it */
   struct oa_span_queue *queue;      /* the caller's, if it has one */
   bool *holding;     /* set once the caller is among the holders */
   unsigned exponent; /* for a stream that opens now; 0: the usual one */

   /* For the per-context stream, an unprivileged Haswell user's only one. */
   int drm_fd;
   uint32_t context_id;
   uint64_t context_key; /* never reused, unlike the id; 0: no context */
};

/* Makes the caller a user of a stream with a set that supplies the request, and
 * tells which. To change sets it may submit the caller's batches, and wait for
 * the GPU. The user leaves by counting down "users".
 */
enum oa_status oa_unit_claim(struct oa_unit *unit, const struct oa_claim *claim,
                             int *set);

/* Leaves the holders, once the GPU has passed the queue's snapshots, if there
 * is a queue. The last to leave closes the stream.
 */
void oa_unit_unhold(struct oa_unit *unit, struct oa_span_queue *queue,
                    bool *holding);

/* The rest is called with "lock" held. */

/* Does what can be done for the queue's spans without waiting, at the price of
 * a few system calls.
 */
void oa_unit_advance(struct oa_unit *unit, struct oa_span_queue *queue);

/* Sleeps, unlocked, until there may be news for the queue, and advances it. */
void oa_unit_wait(struct oa_unit *unit, struct oa_span_queue *queue);

/* Keeps the kernel's buffer from overflowing. */
void oa_unit_tend_stream(struct oa_unit *unit);

#endif
