/* SPDX-License-Identifier: MIT */

#include "records.h"

#include <stddef.h>
#include <unistd.h>

#include "layers/apis.h"
#include "values.h"

static uint64_t
device_memory_B(const struct device *device)
{
   uint64_t size_B = 0;
   for (uint32_t i = 0; i < device->memory.memoryHeapCount; i++) {
      const VkMemoryHeap *heap = &device->memory.memoryHeaps[i];
      size_B += heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT ? heap->size : 0;
   }
   return size_B;
}

bool
records_open_queue(struct queue *queue)
{
   const struct device *device = queue->device;
   if (queue->has_rows || !row_queue_init(&queue->rows, device->session))
      return queue->has_rows;

   providers_add(queue);
   const struct spool_context context = {
      .first_frame = device->frame.number,
      .process_id = getpid(),
      .api = LAYER_API_VULKAN,
      .is_software = device->is_software,
   };
   row_queue_start(&queue->rows, &context, device->properties.deviceName,
                   device->driver, "", "");

   const VkPhysicalDeviceLimits *limits = &device->properties.limits;
   const struct spool_queue record = {
      .device_key = device->key,
      .memory_B = device_memory_B(device),
      .local_memory_B = limits->maxComputeSharedMemorySize,
      .max_work_group = limits->maxComputeWorkGroupInvocations,
      .family = queue->family_index,
      .index = queue->index,
   };
   writer_append(&queue->rows.writer,
                 RECORD(SPOOL_QUEUE, &record, .texts = {queue->name}));
   return queue->has_rows = true;
}

void
records_describe_pipeline(struct queue *queue, struct pipeline *pipeline)
{
   if (pipeline->is_in_spool)
      return;
   pipeline->is_in_spool = true;
   if (pipeline->is_shader_set) {
      records_add_build(pipeline);
      records_write_builds(queue->device, queue);
   }

   struct spool_code code = {.program_key = pipeline->key};
   ARRAY_FOR_EACH(stage, &pipeline->stages) {
      code.code_key = stage->code_key;
      writer_append(
         &queue->rows.writer,
         RECORD(SPOOL_CODE, &code, .texts = {stage_name(stage->stage)}));
      code.index++;
   }

   const struct spool_shader shader = {.program = pipeline->number,
                                       .program_key = pipeline->key};
   ARRAY_FOR_EACH(line, &pipeline->statistics)
      writer_append(&queue->rows.writer,
                    RECORD(SPOOL_SHADER, &shader, .texts = {*line}));
}

void
records_add_build(struct pipeline *pipeline)
{
   struct device *device = pipeline->device;
   struct pipeline **entry = device->session->frames_ended
                                ? NULL
                                : array_push(&device->unreported_builds);
   if (entry) {
      *entry = pipeline;
      pipeline->references++;
   }
}

/* Writes the pipeline creations that records_add_build() has remembered to the
 * output file of `queue`, and forgets them. They are dropped instead if `queue`
 * is NULL, or if a frame has ended, because only the profile of a program
 * without frames lists them.
 */
void
records_write_builds(struct device *device, struct queue *queue)
{
   ARRAY_FOR_EACH(entry, &device->unreported_builds) {
      if (queue && !device->session->frames_ended)
         writer_append(
            &queue->rows.writer,
            RECORD(SPOOL_BUILD, &(*entry)->build, .texts = {(*entry)->call}));
      pipeline_unref(*entry);
   }
   device->unreported_builds.count = 0;
}

void
records_add_device_work(struct queue *queue, enum spool_activity activity,
                        const struct command *command, uint64_t ns)
{
   struct device_work *work = &queue->device_work[activity];
   struct spool_device_work *record = &work->record;
   const struct pipeline *pipeline = command->pipeline;
   const uint64_t size_B = pipeline ? 0 : command->size_B;
   record->activity = activity;
   record->ns += ns;
   record->size_B += size_B;
   if (record->count++ && ns <= record->longest_ns)
      return;

   record->longest_ns = ns;
   record->longest_B = size_B;
   record->program = pipeline ? pipeline->number : 0;
   record->program_key = pipeline ? pipeline->key : 0;
   work->call = command->call;
   text_replace(&work->label,
                pipeline ? text_new(text_chars(pipeline->label)) : NULL);
}

void
records_end_frame(struct queue *queue, struct sample *frame_row)
{
   for (unsigned activity = 0; activity < SPOOL_ACTIVITY_COUNT; activity++) {
      struct device_work *work = &queue->device_work[activity];
      if (!work->record.count)
         continue;
      if (frame_row)
         row_queue_attach(
            &queue->rows, frame_row,
            RECORD(SPOOL_DEVICE_WORK, &work->record,
                   .texts = {work->call, text_chars(work->label)}));
      text_replace(&work->label, NULL);
      work->record = (struct spool_device_work){0};
   }
}

const char *
records_name_culprit(struct row_queue *rows, const struct timed_call *call,
                     struct spool_culprit *record)
{
   /* A static buffer is enough, because the caller copies the label before it
    * calls again.
    */
   static char label[SPOOL_MAX_TEXT_B];
   const struct queue *queue =
      (struct queue *)((char *)rows - offsetof(struct queue, rows));
   struct pipeline *pipeline =
      pipelines_find(queue->device, TABLE_PIPELINE_NUMBERS, call->program);
   record->program = call->program;
   if (!pipeline)
      return "";

   record->program_key = pipeline->key;
   *stpncpy(label, text_chars(pipeline->label), sizeof(label) - 1) = '\0';
   pipeline_unref(pipeline);
   return label;
}
