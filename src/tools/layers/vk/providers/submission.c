/* SPDX-License-Identifier: MIT */

#include "submission.h"

#include <errno.h>

#include "layers/vk/state/signals.h"
#include "own_objects.h"
#include "recorder.h"

/* A segment is a series of consecutive command buffers in one VkSubmitInfo. The
 * layer may put one command buffer of its own before them, which resets their
 * queries, and one after them, which copies the results. A command buffer that
 * occurs a second time starts a new segment, since its second run would
 * overwrite the results of its first. A command buffer without timestamps gets
 * a segment to itself, so that the layer can time it with timestamps in the two
 * added command buffers.
 */
struct segment {
   uint64_t id; /* 0 while no segment is open */
   uint32_t first_index;
   uint32_t first_execution;

   /* If the first command buffer has no timestamp before its work, this holds
    * the timestamp query that the layer writes ahead of it. Otherwise it is
    * NULL.
    */
   struct recording *opening;

   bool ends_untimed;
};

struct builder {
   struct submission *submission;
   const struct batch *batch;
   struct insertions *insertions;
   struct segment segment;
};

struct submission *
submission_new(struct queue *queue)
{
   struct submission *submission = queue->spare_submissions;
   if (submission)
      queue->spare_submissions = submission->next;
   else if (!(submission = calloc(1, sizeof(*submission)))) {
      queue->device->session->error = ENOMEM;
      return NULL;
   }

   const struct submission empty = {
      .queue = queue,
      .executions = {submission->executions.items, 0,
                     submission->executions.capacity},
      .own_commands = {submission->own_commands.items, 0,
                       submission->own_commands.capacity},
   };
   *submission = empty;
   return submission;
}

static bool
has_queries(const struct recording *recording)
{
   return recording && recording_first_word(recording, QUERY_KIND_COUNT);
}

#define EACH_BLOCK(block, recording)                                           \
   for (unsigned kind = 0; kind < QUERY_KIND_COUNT; kind++)                    \
      ARRAY_FOR_EACH(block, &(recording)->blocks[kind])

static void
note_need_for_reset(const struct recording *recording)
{
   EACH_BLOCK(block, recording)
      (*block)->needs_reset = true;
}

static void
read_on_host(struct execution *execution)
{
   struct recording *recording = execution->recording;
   const struct device *device = recording->device;
   uint64_t *results = calloc(recording_first_word(recording, QUERY_KIND_COUNT),
                              sizeof(uint64_t));
   bool has_all = results;
   for (struct query_range range = {0};
        recording_next_range(recording, &range);) {
      const size_t stride_B = query_words(range.kind) * sizeof(uint64_t);
      for (struct query_range part = {0};
           has_all && recording_next_part(recording, &range, &part);)
         has_all = device->next.vkGetQueryPoolResults(
                      device->handle, part.pool, part.first, part.count,
                      part.count * stride_B, results + part.first_word,
                      stride_B, VK_QUERY_RESULT_64_BIT) == VK_SUCCESS;
      device->reset_queries(device->handle, range.pool, range.first,
                            range.count);
   }
   if (has_all)
      execution->results = results;
   else
      free(results);
   recording->unread = NULL;
}

/* Prepares a command buffer's queries for another run, by reading any unread
 * results and resetting the queries from the CPU. There is no need to wait for
 * the GPU. This function is used only for command buffers without the flag
 * SIMULTANEOUS_USE, which Vulkan lets the program submit again only after their
 * previous run has finished.
 */
static void
prepare_on_host(struct recording *recording)
{
   const struct device *device = recording->device;
   if (recording->unread)
      read_on_host(recording->unread);
   EACH_BLOCK(block, recording) {
      if ((*block)->needs_reset)
         device->reset_queries(device->handle, (*block)->pool, (*block)->first,
                               BLOCK_QUERIES);
      (*block)->needs_reset = false;
   }
}

static void
add_execution(struct submission *submission, struct recording *recording)
{
   struct execution *execution = array_push(&submission->executions);
   if (!execution) {
      submission->queue->device->session->error = ENOMEM;
      return;
   }
   *execution = (struct execution){.recording = recording};
   if (!recording)
      return;

   recording->references++;
   submission->has_queries |= has_queries(recording);
   if (recording->is_read_by_host)
      prepare_on_host(recording);
   else
      note_need_for_reset(recording);
   ARRAY_FOR_EACH(secondary, &recording->secondaries)
      add_execution(submission, *secondary);
}

static struct recording *
add_outer_timestamp(const struct builder *builder)
{
   struct submission *submission = builder->submission;
   struct device *device = submission->queue->device;
   struct recording *outer =
      builder->batch->allows_insertions && !device_is_past_capture(device)
         ? recorder_new_outer(device, submission->queue->family)
         : NULL;
   const uint32_t count = submission->executions.count;
   add_execution(submission, outer);
   recording_unref(outer);
   return submission->executions.count > count ? outer : NULL;
}

static VkCommandBuffer
begin_insertion(const struct builder *builder)
{
   return builder->batch->allows_insertions
             ? own_commands_begin(builder->submission)
             : NULL;
}

static bool
end_insertion(const struct builder *builder, VkCommandBuffer commands,
              uint32_t index)
{
   const struct device *device = builder->submission->queue->device;
   struct insertion *insertion =
      device->next.vkEndCommandBuffer(commands) == VK_SUCCESS
         ? array_push(&builder->insertions->list)
         : NULL;
   if (insertion)
      *insertion = (struct insertion){builder->batch->number, index, commands};
   return insertion;
}

#define EACH_EXECUTION(execution, builder)                                     \
   for (struct execution * (execution) =                                       \
           (builder)->submission->executions.items +                           \
           (builder)->segment.first_execution;                                 \
        (execution) < (builder)->submission->executions.items +                \
                         (builder)->submission->executions.count;              \
        (execution)++)

static bool
is_copied(const struct execution *execution)
{
   return has_queries(execution->recording) &&
          !execution->recording->is_read_by_host;
}

/* Inserts a command buffer of the layer's own before builder->segment, a series
 * of the program's command buffers in one submit. It resets their queries,
 * unless the CPU does that, and writes a start timestamp if they lack one.
 * Returns false on failure, and the queries are then not ready for use.
 */
static bool
insert_opening(const struct builder *builder)
{
   const struct device *device = builder->submission->queue->device;
   VkCommandBuffer commands = NULL;
   EACH_EXECUTION(execution, builder) {
      if (!is_copied(execution))
         continue;
      if (!commands && !(commands = begin_insertion(builder)))
         return false;
      for (struct query_range range = {0};
           recording_next_range(execution->recording, &range);)
         device->next.vkCmdResetQueryPool(commands, range.pool, range.first,
                                          range.count);
   }

   if (builder->segment.opening) {
      if (!commands && !(commands = begin_insertion(builder)))
         return false;
      recorder_write_outer(builder->segment.opening, commands);
   }
   return !commands ||
          end_insertion(builder, commands, builder->segment.first_index);
}

static void
add_barrier(const struct device *device, VkCommandBuffer commands,
            VkPipelineStageFlags from, VkPipelineStageFlags to,
            VkAccessFlags writes, VkAccessFlags reads)
{
   const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                    writes, reads};
   device->next.vkCmdPipelineBarrier(commands, from, to, 0, 1, &barrier, 0,
                                     NULL, 0, NULL);
}

/* Records into `commands` the copying of the query results of `execution`, one
 * run of a command buffer, to memory that the CPU can read. The copy needs
 * VK_QUERY_RESULT_WAIT_BIT, because Vulkan otherwise lets it skip an unfinished
 * query, and lavapipe does. With that flag, copying an unused query would wait
 * forever, so only the queries in use are copied.
 */
static void
copy_results(struct queue *queue, struct execution *execution,
             VkCommandBuffer commands)
{
   const struct device_functions *next = &queue->device->next;
   VkBuffer buffer;
   VkDeviceSize offset_B;
   if (!own_results_take(queue, execution, &buffer, &offset_B))
      return;
   for (struct query_range range = {0};
        recording_next_range(execution->recording, &range);) {
      for (struct query_range part = {0};
           recording_next_part(execution->recording, &range, &part);)
         next->vkCmdCopyQueryPoolResults(
            commands, part.pool, part.first, part.count, buffer,
            offset_B + part.first_word * sizeof(uint64_t),
            query_words(part.kind) * sizeof(uint64_t),
            VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
   }
}

static bool
insert_closing(const struct builder *builder, const struct recording *closing,
               uint32_t index)
{
   struct queue *queue = builder->submission->queue;
   bool copies = false;
   EACH_EXECUTION(execution, builder)
      copies |= is_copied(execution);
   if (!copies && !closing)
      return true;

   VkCommandBuffer commands = begin_insertion(builder);
   if (!commands)
      return false;
   if (closing)
      recorder_write_outer(closing, commands);
   if (copies) {
      /* Without this barrier, some NVIDIA drivers copy a timestamp from an
       * earlier command buffer before its value is visible.
       */
      add_barrier(queue->device, commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                  VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
                  VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
      EACH_EXECUTION(execution, builder) {
         if (is_copied(execution))
            copy_results(queue, execution, commands);
      }
      add_barrier(queue->device, commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                  VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                  VK_ACCESS_HOST_READ_BIT);
   }
   return end_insertion(builder, commands, index);
}

static void
drop_result(struct execution *execution)
{
   if (is_copied(execution))
      execution->results = NULL;
}

static void
close_segment(struct builder *builder, uint32_t index)
{
   if (!builder->segment.id)
      return;
   const struct recording *closing =
      builder->segment.ends_untimed ? add_outer_timestamp(builder) : NULL;
   if (!insert_opening(builder) || !insert_closing(builder, closing, index)) {
      EACH_EXECUTION(execution, builder)
         drop_result(execution);
   }
   builder->segment.id = 0;
}

static void
open_segment(struct builder *builder, uint32_t index, bool starts_untimed)
{
   static uint64_t segment_count;
   builder->segment = (struct segment){
      .id = ++segment_count,
      .first_index = index,
      .first_execution = builder->submission->executions.count,
   };
   if (starts_untimed)
      builder->segment.opening = add_outer_timestamp(builder);
}

static void
add_command_buffer(struct builder *builder, struct recording *recording,
                   uint32_t index)
{
   struct submission *submission = builder->submission;
   struct segment *segment = &builder->segment;

   /* A segment is a series of the program's command buffers whose queries are
    * reset and copied together, by command buffers that the layer inserts
    * around it. Nothing may be inserted while a render pass is suspended. So a
    * segment may end only before a command buffer that has work and does not
    * resume a render pass.
    */
   if (recording->is_active || has_queries(recording)) {
      if (!recording->resumes &&
          (recording->last_segment == segment->id ||
           recording->starts_untimed || segment->ends_untimed))
         close_segment(builder, index);
      if (!segment->id)
         open_segment(builder, index, recording->starts_untimed);
      recording->last_segment = segment->id;
      if (recording->has_timestamps || recording->ends_untimed)
         segment->ends_untimed = recording->ends_untimed;
   }
   add_execution(submission, recording);
   submission->command_count += recording->command_count;
   submission->pass_count += recording->pass_count;
   submission->has_labels |= recording->has_labels;
}

void
submission_add_batch(struct submission *submission, const struct batch *batch,
                     struct insertions *insertions)
{
   struct builder builder = {submission, batch, insertions, {0}};
   for (uint32_t i = 0; i < batch->count; i++) {
      const VkCommandBuffer *handle =
         (const void *)((const char *)batch->first + i * batch->stride_B);
      struct recording *recording = command_buffer_of(*handle)->recording;
      if (recording)
         add_command_buffer(&builder, recording, i);
   }
   close_segment(&builder, batch->count);
}

void
submission_seal(struct submission *submission)
{
   ARRAY_FOR_EACH(execution, &submission->executions) {
      if (has_queries(execution->recording) && !is_copied(execution))
         execution->recording->unread = execution;
   }
}

void
submission_drop_results(struct submission *submission)
{
   ARRAY_FOR_EACH(execution, &submission->executions)
      drop_result(execution);
}

static bool
is_unread(const struct execution *execution)
{
   return execution->recording && execution->recording->unread == execution;
}

void
submission_read(struct submission *submission)
{
   ARRAY_FOR_EACH(execution, &submission->executions) {
      if (is_unread(execution))
         read_on_host(execution);
   }
}

void
submission_release(struct submission *submission, enum submission_end end)
{
   struct queue *queue = submission->queue;
   signals_release_fence(submission);
   if (end != SUBMISSION_ABANDONED)
      own_objects_give_back(submission);

   ARRAY_FOR_EACH(execution, &submission->executions) {
      if (is_unread(execution))
         execution->recording->unread = NULL;
      if (end != SUBMISSION_READ && execution->recording)
         note_need_for_reset(execution->recording);
      if (!execution->buffer)
         free(execution->results);
      recording_unref(execution->recording);
   }
   text_replace(&submission->labels, NULL);
   submission->next = queue->spare_submissions;
   queue->spare_submissions = submission;
}

void
submissions_free_spares(struct queue *queue)
{
   while (queue->spare_submissions) {
      struct submission *submission = queue->spare_submissions;
      queue->spare_submissions = submission->next;
      free(submission->executions.items);
      free(submission->own_commands.items);
      free(submission);
   }
}
