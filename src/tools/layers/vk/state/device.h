/* SPDX-License-Identifier: MIT */

/*
 * The Vulkan layer. Start reading it here.
 *
 * A Vulkan program records commands now and submits them later, perhaps many
 * times. So the layer works in three steps:
 *
 * 1. While a command buffer is recorded, providers/recorder.c adds timestamps
 *    and statistics queries to it, and lists what it holds in a "recording".
 * 2. At each submit, providers/submission.c sees to it that the results of this
 *    execution are saved, and that the queries are reset for the next one.
 * 3. Once a fence shows that the GPU has finished, providers/rows.c pairs the
 *    recordings with those results, and writes a row for each command.
 *
 * Each VkQueue is a context of the spool, so the profiler reads its rows as it
 * reads any other API's. The layer has no thread, and waits for the GPU only
 * when a device or the process ends.
 *
 * Type            How many                      Guarded by
 * --------------  ----------------------------  -------------------------------
 * instance        one per VkInstance            constant
 * device          one per VkDevice              its members say
 *  resource       one per buffer, image, ...    device::objects_lock
 *  pipeline       one per VkPipeline            reference count
 *  command_buffer one per VkCommandBuffer       the program, as Vulkan demands
 *  recording      one per vkBeginCommandBuffer  reference count; constant once
 *                                               the command buffer has ended
 *  query_block    64 queries of one recording   device::spares_lock while free
 *  queue          one per VkQueue               the queues' lock
 *   submission    one per submit with work      the queues' lock
 *
 * The locks are taken in this order: the queues' lock, objects_lock,
 * spares_lock. None is held while the program waits for the GPU.
 */

#pragma once

#include <pthread.h>

#include "capture/frame.h"
#include "capture/id_map.h"
#include "array.h"
#include "dispatch.h"

#include <vulkan/vk_layer.h>

/* The first member of struct instance and of struct device. It links them into
 * the lists that instance_of() and device_of() search.
 */
struct registration {
   struct registration *next;
   void *_Atomic key; /* dispatch_key(); NULL once the object is destroyed */
};

struct instance {
   struct registration registration;
   VkInstance handle;
   struct instance_functions next;
   uint32_t api_version;
   bool has_properties2; /* vkGetPhysicalDeviceProperties2() or its alias */
   bool is_measured;     /* if not, the layer stays out of its devices' calls */
};

enum query_kind {
   QUERY_TIMESTAMP,
   QUERY_FRAGMENTS,
   QUERY_GEOMETRY, /* vertices, primitives and fragments */
   QUERY_KIND_COUNT,
};

/* The kinds of objects that the layer keeps a table of. */
enum table {
   TABLE_BUFFERS,
   TABLE_MEMORY,
   TABLE_IMAGES,
   TABLE_IMAGE_VIEWS,
   TABLE_FRAMEBUFFERS,
   TABLE_RENDER_PASSES,
   TABLE_SWAPCHAINS,
   TABLE_QUERY_POOLS,
   TABLE_SHADER_MODULES,
   TABLE_PIPELINES,
   TABLE_SHADER_OBJECTS,
   TABLE_SHADER_SETS, /* by pipeline::key */
   TABLE_PIPELINE_NUMBERS,
   TABLE_COMMAND_POOLS,
   TABLE_COMMAND_BUFFERS,
   TABLE_COUNT,
};

struct family {
   uint64_t timestamp_mask; /* 0 if the layer cannot use queries here */
   bool can_copy_queries;   /* and reset them, in a command buffer */
   uint32_t queue_count;    /* that the program has asked for */
};

#define KEPT_PIPELINES 64

struct device {
   struct registration registration;
   VkDevice handle;
   const struct instance *instance;
   struct device_functions next;
   PFN_vkSetDeviceLoaderData set_loader_data;

   /* These are constant. */
   struct spool_session *session;
   VkPhysicalDeviceProperties properties;
   VkPhysicalDeviceMemoryProperties memory;
   char driver[SPOOL_MAX_NAME_B];
   uint64_t key; /* the same for one GPU in every process */
   ARRAY_OF(struct family) families;
   bool is_measured;
   bool is_software;
   bool is_tiler;         /* a timestamp inside a render pass means nothing */
   bool wants_counts;     /* vertices, primitives or fragments is a metric */
   bool counts_fragments; /* statistics queries are used for fragments */
   bool counts_geometry;  /* and for vertices and primitives */
   bool has_shader_statistics;
   PFN_vkResetQueryPool reset_queries; /* on the host; it may be NULL */
   PFN_vkGetCalibratedTimestampsEXT read_clocks; /* it may be NULL */

   pthread_rwlock_t objects_lock;
   struct id_map tables[TABLE_COUNT];
   uint32_t target_count; /* images that have been drawn to */

   /* The pipelines that were destroyed last. The end of the frame may still
    * have to name one of them as its culprit.
    */
   struct pipeline *kept_pipelines[KEPT_PIPELINES];
   uint32_t destroyed_pipeline_count;

   pthread_mutex_t spares_lock;
   struct query_block *spare_blocks[QUERY_KIND_COUNT];
   struct query_pool *query_pools;
   struct recording *spare_recordings;
   unsigned spare_recording_count;

   /* The queues' lock guards the rest, but the list may be read without it. */
   struct queue *_Atomic queues;
   struct frame frame;
   bool presents;
   bool is_lost;
   _Atomic bool holds_image; /* it has acquired one since its last present */
   struct id_map fences;
   struct id_map semaphores;
   uint64_t submit_count;
   uint64_t last_work_serial; /* of the latest submission that had work */
   ARRAY_OF(struct pipeline *) unreported_builds;
   struct calibration {
      uint64_t host_ns;
      uint64_t ticks;
   } calibration;

   _Atomic uint64_t last_host_signal_ns;
};

/* Each returns a zeroed object, or NULL. instance_of() and device_of() find it
 * only after registration_publish().
 */
struct instance *instance_new(void);
struct device *device_new(void);
void registration_publish(struct registration *registration,
                          const void *handle);
void registration_withdraw(struct registration *registration);

/* These take any dispatchable handle that belongs to the instance or the
 * device, such as a physical device or a queue. Neither takes a lock.
 */
struct instance *instance_of(const void *handle);
struct device *device_of(const void *handle);

/* Returns the next measured device: the first for NULL, and NULL after the
 * last.
 */
struct device *device_next(const struct device *device);

/* One lock for the queues of all devices. */
void queues_lock(void);
void queues_unlock(void);

/* Whether the calling thread holds that lock, or is about to. */
bool queues_are_locked_here(void);

/* Whether all the work that will be measured has been submitted. */
static inline bool
device_is_past_capture(const struct device *device)
{
   return session_is_over(device->session) && !device->session->open_frames;
}

static inline const struct family *
device_family(const struct device *device, uint32_t index)
{
   static const struct family without_queries;
   return index < device->families.count ? &device->families.items[index]
                                         : &without_queries;
}
