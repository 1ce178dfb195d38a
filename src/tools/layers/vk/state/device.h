/* SPDX-License-Identifier: MIT */

/*
 * The Vulkan layer. Start reading it here.
 *
 * A Vulkan program records commands now and submits them later, perhaps many
 * times. So the layer works in three steps:
 *
 * 1. While a command buffer is recorded, providers/recorder.c adds timestamps
 *    and statistics queries to it, and lists what it holds in a "recording".
 * 2. At each submit, providers/submission.c makes sure that the results of this
 *    execution are saved, and that the queries are reset for the next one.
 * 3. Once a fence shows that the GPU has finished, providers/rows.c pairs the
 *    recordings with those results, and writes a row for each command.
 *
 * A row is one measurement. Each VkQueue writes its rows to a file of its own,
 * as a GL context does, so the profiler reads them as it reads any other API's.
 * The layer has no thread, and waits for the GPU only when a device or the
 * process ends.
 *
 * These are the main structs. Indentation shows which belongs to which.
 *
 * Type            How many                      Guarded by
 * --------------  ----------------------------  -------------------------------
 * instance        one per VkInstance            constant
 * device          one per VkDevice              see its members' comments
 *  resource       one per buffer, image, ...    device::objects_lock
 *  pipeline       one per VkPipeline            reference count
 *  command_buffer one per VkCommandBuffer       the program, as Vulkan demands
 *  recording      one per vkBeginCommandBuffer  reference count; constant once
 *                                               the command buffer has ended
 *  query_block    64 queries of one recording   device::spares_lock while free
 *  queue          one per VkQueue               queues_lock()
 *   submission    one per submit with work      queues_lock()
 *
 * The locks are taken in this order: queues_lock(), objects_lock,
 * spares_lock. None is held while the program waits for the GPU.
 */

#pragma once

#include <pthread.h>

#include "capture/frame.h"
#include "capture/id_map.h"
#include "array.h"
#include "dispatch.h"

#include <vulkan/vk_layer.h>

/* The first member of struct instance and of struct device, the layer's data
 * about a VkInstance and a VkDevice. It links each into a global list, in which
 * instance_of() or device_of() finds it from a Vulkan handle.
 */
struct registration {
   struct registration *next;

   /* The address of the Vulkan loader's dispatch table for the instance or
    * device, by which handles are matched to it (see dispatch_key()). It is
    * NULL once the object is destroyed.
    */
   void *_Atomic key;
};

struct instance {
   struct registration registration;
   VkInstance handle;
   struct instance_functions next;
   uint32_t api_version;

   /* Whether vkGetPhysicalDeviceProperties2() or its KHR alias may be called.
    */
   bool has_properties2;

   /* Whether the instance is being profiled. If not, the Vulkan calls of its
    * devices go straight to the next layer or the driver.
    */
   bool is_measured;
};

enum query_kind {
   QUERY_TIMESTAMP,
   QUERY_FRAGMENTS,
   QUERY_GEOMETRY, /* vertices, primitives and fragments */
   QUERY_KIND_COUNT,
};

/* Selects one of the hash maps in device::tables. Each holds what the layer
 * knows about one type of Vulkan object.
 */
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

   /* Holds a struct pipeline for each combination of shader objects
    * (VkShaderEXT) that the program has drawn with. The key is a hash of the
    * shaders' code (pipeline::key).
    */
   TABLE_SHADER_SETS,

   TABLE_PIPELINE_NUMBERS,
   TABLE_COMMAND_POOLS,
   TABLE_COMMAND_BUFFERS,
   TABLE_COUNT,
};

struct family {
   /* A mask of the bits that are valid in a GPU timestamp, or 0 if the layer
    * cannot use queries on this queue family.
    */
   uint64_t timestamp_mask;

   /* Whether the family's command buffers can copy and reset queries. */
   bool can_copy_queries;

   /* How many queues of this family the program has asked for. */
   uint32_t queue_count;
};

#define KEPT_PIPELINES 64

struct device {
   struct registration registration;
   VkDevice handle;
   const struct instance *instance;
   struct device_functions next;
   PFN_vkSetDeviceLoaderData set_loader_data;

   /* The members from here to `read_clocks` do not change once the device
    * exists.
    */
   struct spool_session *session;
   VkPhysicalDeviceProperties properties;
   VkPhysicalDeviceMemoryProperties memory;
   char driver[SPOOL_MAX_NAME_B];
   uint64_t key; /* Identifies the GPU, with the same value in every process. */
   ARRAY_OF(struct family) families;
   bool is_measured;
   bool is_software;

   /* The GPU renders in tiles, so a timestamp inside a render pass means
    * nothing, and the layer writes none there.
    */
   bool is_tiler;

   /* The user has asked for counts of vertices, primitives or fragments. */
   bool wants_counts;

   /* The layer counts fragments with pipeline statistics queries. */
   bool counts_fragments;

   /* The layer counts vertices and primitives with pipeline statistics queries.
    */
   bool counts_geometry;

   bool has_shader_statistics;

   /* vkResetQueryPool(), which resets queries from the CPU without a GPU
    * command. It is NULL if the device does not support that.
    */
   PFN_vkResetQueryPool reset_queries;

   /* The Vulkan function that reads the GPU's clock and the CPU's clock at the
    * same moment. It is NULL if the device does not support that.
    */
   PFN_vkGetCalibratedTimestampsEXT read_clocks;

   pthread_rwlock_t objects_lock;
   struct id_map tables[TABLE_COUNT];

   /* How many images have been drawn to. Each gets the next number, by which
    * the profile refers to it as a render target.
    */
   uint32_t target_count;

   /* The descriptions of the most recently destroyed pipelines. They are kept
    * because, when the frame ends, the profiler may have to name one of these
    * pipelines as the reason why the frame was slow, for example because it
    * took long to compile.
    */
   struct pipeline *kept_pipelines[KEPT_PIPELINES];
   uint32_t destroyed_pipeline_count;

   pthread_mutex_t spares_lock;
   struct query_block *spare_blocks[QUERY_KIND_COUNT];
   struct query_pool *query_pools;
   struct recording *spare_recordings;
   unsigned spare_recording_count;

   /* queues_lock() guards the members from here to `calibration`, except that
    * the list `queues` may be read without it.
    */
   struct queue *_Atomic queues;
   struct frame frame;
   bool presents;
   bool is_lost;

   /* The program has acquired a swapchain image since its last present, so work
    * that it submits now may have to wait for the display.
    */
   _Atomic bool holds_image;

   struct id_map fences;
   struct id_map semaphores;
   uint64_t submit_count;

   /* The serial number (submission::serial) of the latest submit that gave the
    * GPU work. The user can choose to end a frame whenever the program waits
    * until the GPU is idle, and a wait for this submit is such a wait.
    */
   uint64_t last_work_serial;

   ARRAY_OF(struct pipeline *) unreported_builds;
   struct calibration {
      uint64_t host_ns;
      uint64_t ticks;
   } calibration;

   _Atomic uint64_t last_host_signal_ns;
};

/* instance_new() and device_new() return a zeroed object, or NULL if memory
 * runs out. Once it is filled in, call registration_publish(), so that
 * instance_of() and device_of() can find it by its handle.
 */
struct instance *instance_new(void);
struct device *device_new(void);
void registration_publish(struct registration *registration,
                          const void *handle);
void registration_withdraw(struct registration *registration);

/* These find the instance or the device that a dispatchable handle, such as a
 * physical device or a queue, belongs to. Neither takes a lock.
 */
struct instance *instance_of(const void *handle);
struct device *device_of(const void *handle);

/* Iterates over the devices that are being profiled. Pass NULL to get the
 * first. Returns NULL after the last.
 */
struct device *device_next(const struct device *device);

/* These take and release the one global lock that guards every struct queue,
 * every struct submission, and each device's current frame.
 */
void queues_lock(void);
void queues_unlock(void);

/* Whether the calling thread holds queues_lock(), or is about to take it. */
bool queues_are_locked_here(void);

/* Whether the last frame that the user wants measured has ended, so that work
 * submitted from now on needs no queries.
 */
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
