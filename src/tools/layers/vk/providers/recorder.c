/* SPDX-License-Identifier: MIT */

#include "recorder.h"

#include <math.h>

#include "layers/vk/state/chain.h"

/* With --per pass or --per frame, a transfer of this size still gets timestamps
 * of its own, because it may be the cause of a slow frame.
 */
#define LARGE_TRANSFER_B (1 << 20)

/* At this stage, a timestamp is written after all earlier commands finish. */
#define TIMESTAMP_STAGE VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT

/* Returns how many consecutive timestamps to write where one is needed. Only
 * the first is read. Mesa's software driver lavapipe delays a timestamp until
 * it next rasterizes, which is after it has shaded the next draw's vertices. A
 * second timestamp makes it rasterize at once, so that the first has the right
 * time.
 */
static unsigned
writes_per_timestamp(const struct device *device)
{
   return device->is_software ? 2 : 1;
}

/* Whether the layer gets a command buffer's query results with
 * vkGetQueryPoolResults(), which costs the GPU nothing. If the queue family can
 * copy queries, the GPU copies the results to a buffer instead in three cases:
 * the host cannot reset queries; the command buffer is for simultaneous use,
 * and so may run again before the host has read it; or the driver is lavapipe,
 * whose vkGetQueryPoolResults() waits until the whole device is idle.
 */
static bool
is_read_by_host(const struct device *device, const struct family *family,
                bool is_simultaneous)
{
   return !family->can_copy_queries ||
          (device->reset_queries && !device->is_software && !is_simultaneous);
}

static void
close_command(struct command_buffer *buffer)
{
   struct recorder *recorder = &buffer->recorder;
   if (!recorder->open)
      return;
   if (recorder->open->query != NO_QUERY)
      buffer->device->next.vkCmdEndQuery(
         buffer->handle, recorder->open_query.pool, recorder->open_query.index);
   buffer->recording->command_count += recorder->open->count;
   recorder->open = NULL;
   recorder->draw_count = NULL;
}

static struct event *
add_event(struct command_buffer *buffer, enum event_type type)
{
   close_command(buffer);
   return recording_add(buffer->recording, type);
}

/* Whether a timestamp may be written at this point. None may come between a
 * suspended render pass and its resumption
 * (VUID-VkSubmitInfo-pCommandBuffers-06015). On a tiling GPU, one inside a
 * render pass is useless, because the pass runs once for each tile.
 */
static bool
allows_timestamp(const struct command_buffer *buffer)
{
   const struct recorder *recorder = &buffer->recorder;
   return recorder->uses_queries && !recorder->is_suspended &&
          (!recorder->is_in_pass ||
           (recorder->view_count && !buffer->device->is_tiler));
}

/* Records a timestamp query into the command buffer, if one is allowed at this
 * point. Inside a render pass, call this only just before or after one of the
 * program's draws. Elsewhere the subpass might be one that only executes
 * secondary command buffers, in which Vulkan allows no other command.
 */
static void
write_timestamp(struct command_buffer *buffer)
{
   struct recorder *recorder = &buffer->recorder;
   struct recording *recording = buffer->recording;
   close_command(buffer);
   if (!allows_timestamp(buffer))
      return;

   struct event *event = array_last(&recording->events);
   if ((!event || event->timestamp != NO_QUERY) &&
       !(event = recording_add(recording, EVENT_NOTHING)))
      return;

   for (unsigned i = 0; i < writes_per_timestamp(buffer->device); i++) {
      const struct query query = recording_take_queries(
         recording, QUERY_TIMESTAMP,
         recorder->is_in_pass ? recorder->view_count : 1);
      if (query.number == NO_QUERY)
         return;
      buffer->device->next.vkCmdWriteTimestamp(buffer->handle, TIMESTAMP_STAGE,
                                               query.pool, query.index);
      if (i == 0)
         event->timestamp = query.number;
      recording->has_timestamps = recorder->has_start = true;
      recorder->has_open_work = false;
   }
}

/* Writes a timestamp to serve as the start time of the next command, unless an
 * earlier one will do. If is_separate is true, that command is to be timed
 * alone, so an earlier timestamp will do only if no work has been recorded
 * since.
 */
static void
start_interval(struct command_buffer *buffer, bool is_separate)
{
   const struct recorder *recorder = &buffer->recorder;
   if (is_separate ? !recorder->has_start || recorder->has_open_work
                   : !recorder->has_start && !recorder->is_in_pass)
      write_timestamp(buffer);
}

static void
note_work(struct command_buffer *buffer)
{
   struct recording *recording = buffer->recording;
   recording->is_active = buffer->recorder.has_open_work = true;
   recording->starts_untimed |= !recording->has_timestamps;
}

static uint8_t
count_views(uint32_t view_mask)
{
   return view_mask ? __builtin_popcount(view_mask) : 1;
}

/* Notes the current subpass and its number of views, since in a multiview pass
 * each query takes one index for each view.
 */
static void
enter_subpass(struct command_buffer *buffer, VkRenderPass pass, uint32_t index)
{
   struct recorder *recorder = &buffer->recorder;
   const struct resource known =
      resource_get(buffer->device, TABLE_RENDER_PASSES, HANDLE_ID(pass));
   recorder->render_pass = pass;
   recorder->subpass = index;
   recorder->view_count = !known.view_counts[0] ? 1
                          : index < MAX_VIEW_SUBPASSES
                             ? known.view_counts[index]
                             : 0;
}

static void
inherit(struct command_buffer *buffer, const VkCommandBufferBeginInfo *info)
{
   struct recorder *recorder = &buffer->recorder;
   const VkCommandBufferInheritanceInfo *inherited = info->pInheritanceInfo;
   const VkCommandBufferInheritanceRenderingInfo *rendering =
      chain_find(inherited->pNext,
                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
   const VkCommandBufferInheritanceConditionalRenderingInfoEXT *condition =
      chain_find(
         inherited->pNext,
         VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_CONDITIONAL_RENDERING_INFO_EXT);

   recorder->has_statistics_query = inherited->pipelineStatistics;
   recorder->is_conditional =
      condition && condition->conditionalRenderingEnable;
   recorder->is_in_pass =
      info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
   if (recorder->is_in_pass && inherited->renderPass)
      enter_subpass(buffer, inherited->renderPass, inherited->subpass);
   else if (recorder->is_in_pass && rendering)
      recorder->view_count = count_views(rendering->viewMask);
}

/* Whether the layer may put queries into the command buffer. Every run of a
 * command buffer writes the same queries, so the layer must be able to save and
 * reset them between two runs. `is_simultaneous` means that the program may
 * submit the buffer again while it still runs. The layer then has no place to
 * do so if the buffer may run on two queues at once, or if it is a secondary
 * command buffer, which may run twice within one render pass.
 */
static bool
allows_queries(const struct command_buffer *buffer, bool is_simultaneous)
{
   const struct family *family = buffer->family;
   return family->timestamp_mask && !buffer->is_protected &&
          (!is_simultaneous ||
           (!buffer->is_secondary && family->queue_count == 1 &&
            family->can_copy_queries));
}

void
recorder_begin(struct command_buffer *buffer,
               const VkCommandBufferBeginInfo *info)
{
   struct device *device = buffer->device;
   const struct spool_session *session = device->session;
   const bool is_simultaneous =
      info->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;

   recording_unref(buffer->recording);
   buffer->recorder = (struct recorder){0};
   if (!(buffer->recording = recording_new(device))) {
      device->session->lost_rows++;
      return;
   }

   /* A command buffer that is recorded before measuring starts may run while it
    * is on, so it gets queries too. One that is recorded after measuring has
    * ended gets none. The layer still tracks it, because it may execute an
    * older secondary command buffer whose queries must be reset, or suspend a
    * render pass.
    */
   const bool is_too_late = device_is_past_capture(device);

   buffer->recording->is_read_by_host =
      is_read_by_host(device, buffer->family, is_simultaneous);
   buffer->recorder = (struct recorder){
      .level = is_too_late ? SPOOL_FRAME : session->options.level,
      .ignores_work = is_too_late,
      .uses_queries = !is_too_late && allows_queries(buffer, is_simultaneous),
      .is_simultaneous = is_simultaneous,
      .assembly = UNKNOWN_ASSEMBLY,
   };
   if (buffer->is_secondary)
      inherit(buffer, info);
}

void
recorder_end(struct command_buffer *buffer)
{
   struct recorder *recorder = &buffer->recorder;
   close_command(buffer);

   /* Write a final timestamp, unless the program has a performance query, whose
    * end may have to be the last command in the command buffer
    * (VUID-vkCmdEndQuery-queryPool-03227).
    */
   if (recorder->has_open_work && !recorder->is_in_pass &&
       !recorder->has_performance_query)
      write_timestamp(buffer);
   buffer->recording->ends_untimed = recorder->has_open_work;
   buffer->recording->suspends = recorder->is_suspended;
}

/* Chooses the pipeline statistics query for a draw: QUERY_GEOMETRY counts
 * vertices, primitives and fragments, QUERY_FRAGMENTS only fragments, and
 * QUERY_KIND_COUNT means no query.
 *
 * QUERY_GEOMETRY is slow: on an NVIDIA H200 it takes twice as long as a
 * timestamp and QUERY_FRAGMENTS together. So when each draw is measured
 * separately, it is used only if the vertices and primitives cannot be computed
 * from the draw's arguments. It is never used for a mesh draw, which Vulkan
 * forbids (VUID-vkCmdDrawMeshTasksEXT-pipelineStatistics-07076).
 */
static enum query_kind
choose_statistics(const struct command_buffer *buffer,
                  const struct command *draw)
{
   const struct device *device = buffer->device;
   const bool needs_geometry =
      buffer->recorder.level != SPOOL_DRAW || isnan(draw->primitives);
   if (device->counts_geometry && needs_geometry && draw->kind == COMMAND_DRAW)
      return QUERY_GEOMETRY;
   return device->counts_fragments ? QUERY_FRAGMENTS : QUERY_KIND_COUNT;
}

/* Begins a pipeline statistics query for the draw, if one is wanted and
 * allowed. The layer always ends the query within the same subpass, and before
 * any secondary command buffer is executed. So it does not need Vulkan's
 * feature inheritedQueries, which lets a query stay active in secondary command
 * buffers.
 */
static void
begin_statistics(struct command_buffer *buffer, struct command *draw)
{
   struct recorder *recorder = &buffer->recorder;
   const enum query_kind kind = choose_statistics(buffer, draw);
   if (kind == QUERY_KIND_COUNT)
      return;

   /* The draw cannot be counted during the program's own statistics query,
    * because only one query of a type may be active
    * (VUID-vkCmdBeginQuery-queryPool-01922).
    */
   draw->status =
      recorder->has_statistics_query ? SPOOL_PROGRAM_QUERY : SPOOL_UNCOUNTABLE;
   if (recorder->has_statistics_query || !recorder->uses_queries ||
       !recorder->view_count)
      return;

   const struct query query =
      recording_take_queries(buffer->recording, kind, recorder->view_count);
   if (query.number == NO_QUERY)
      return;
   buffer->device->next.vkCmdBeginQuery(buffer->handle, query.pool, query.index,
                                        0);
   recorder->open_query = query;
   draw->status = SPOOL_EXACT;
   draw->query = query.number;
   draw->query_kind = kind;
   draw->view_count = recorder->view_count;
}

/* Keeps the pipeline alive for as long as the command buffer's list of commands
 * exists, by moving the caller's reference into that list. Returns the
 * pipeline, or NULL if it is NULL or memory runs out.
 */
static struct pipeline *
keep_pipeline(struct command_buffer *buffer, struct pipeline *pipeline)
{
   struct pipeline **kept =
      pipeline ? array_push(&buffer->recording->pipelines) : NULL;
   if (kept)
      return *kept = pipeline;
   pipeline_unref(pipeline);
   return NULL;
}

static struct pipeline *
pipeline_for(struct command_buffer *buffer, enum command_kind kind)
{
   struct recorder *recorder = &buffer->recorder;
   switch (kind) {
   case COMMAND_DRAW:
   case COMMAND_MESH:
      if (recorder->has_new_shaders)
         recorder->pipelines[BIND_GRAPHICS] = keep_pipeline(
            buffer, shader_set_pipeline(buffer->device, &recorder->shaders));
      recorder->has_new_shaders = false;
      return recorder->pipelines[BIND_GRAPHICS];
   case COMMAND_DISPATCH:
      return recorder->pipelines[BIND_COMPUTE];
   case COMMAND_RAYS:
      return recorder->pipelines[BIND_RAYS];
   default:
      return NULL;
   }
}

static bool
needs_own_time(const struct recorder *recorder, const struct command *command,
               const struct pipeline *pipeline)
{
   if (recorder->level == SPOOL_DRAW)
      return true;
   if (command->kind == COMMAND_COPY)
      return command->direction != SPOOL_ON_DEVICE &&
             command->size_B >= LARGE_TRANSFER_B;
   return pipeline && pipeline != recorder->last_used &&
          pipeline->awaits_compile;
}

static bool
merge(struct command *open, const struct command *command)
{
   if (!open || open->kind != command->kind || open->kind == COMMAND_COPY)
      return false;
   open->count++;
   if (command_draws(open)) {
      open->vertices += command->vertices;
      open->primitives += command->primitives;
   }
   return true;
}

void
recorder_before_command(struct command_buffer *buffer,
                        const struct command *command)
{
   struct recorder *recorder = &buffer->recorder;
   if (recorder->ignores_work)
      return;

   /* vkCmdExecuteGeneratedCommands*() may draw or dispatch, and is always
    * passed in as COMMAND_MESH, a kind of draw. Outside a render pass it cannot
    * draw, so reclassify it as COMMAND_OTHER.
    */
   const struct command generated = {.call = command->call,
                                     .kind = COMMAND_OTHER};
   if (command->kind == COMMAND_MESH && !recorder->is_in_pass)
      command = &generated;

   struct pipeline *pipeline = pipeline_for(buffer, command->kind);
   recorder->isolates = needs_own_time(recorder, command, pipeline);
   recorder->last_used = pipeline;
   if (!recorder->isolates && merge(recorder->open, command))
      return;

   start_interval(buffer, recorder->isolates);
   note_work(buffer);
   struct event *event = add_event(buffer, EVENT_COMMAND);
   if (!event)
      return;

   struct command *open = recorder->open = &event->command;
   *open = *command;
   open->pipeline = pipeline;
   open->count = 1;
   open->query = NO_QUERY;
   if (command_draws(open))
      begin_statistics(buffer, open);
   if (open->kind == COMMAND_DRAW &&
       (open->query_kind == QUERY_GEOMETRY || !buffer->device->wants_counts))
      recorder->draw_count = &open->count;
}

void
recorder_after_command(struct command_buffer *buffer)
{
   if (buffer->recorder.isolates)
      write_timestamp(buffer);
}

/* Notes that the command buffer resumes a suspended render pass. If it has done
 * nothing before, the pass was suspended in an earlier command buffer, and
 * recording->resumes is set. That keeps the layer from submitting a command
 * buffer of its own between the two, which Vulkan forbids.
 */
static void
resume(struct command_buffer *buffer)
{
   struct recorder *recorder = &buffer->recorder;
   struct recording *recording = buffer->recording;
   if (!recording->is_active) {
      recording->is_active = recording->resumes = recorder->has_start = true;

      /* A command buffer with the flag SIMULTANEOUS_USE could run twice within
       * this render pass. The layer could not reset its queries between the two
       * runs, so add no queries to it.
       */
      recorder->uses_queries &= !recorder->is_simultaneous;
   }
   recorder->is_suspended = false;
}

void
recorder_before_pass(struct command_buffer *buffer,
                     const struct pass_start *start)
{
   struct recorder *recorder = &buffer->recorder;
   struct recording *recording = buffer->recording;
   if (start->flags & VK_RENDERING_RESUMING_BIT) {
      resume(buffer);
   } else {
      start_interval(buffer, recorder->level != SPOOL_FRAME);
      struct event *event = add_event(buffer, EVENT_BEGIN_PASS);
      if (event)
         event->command = (struct command){
            .call = start->call,
            .count = 1,
            .query = NO_QUERY,
            .kind = COMMAND_FILL,
            .target = start->target.number,
            .target_name = recording_keep_text(recording, start->target.name),
         };
      recording->pass_count++;

      /* note_work() sets has_open_work, which would cause a timestamp between
       * the start of the render pass and its first command. Restore the old
       * value to avoid that. The first command's time then includes loading or
       * clearing the attachments.
       */
      const bool had_open_work = recorder->has_open_work;
      note_work(buffer);
      recorder->has_open_work = had_open_work;
   }

   recorder->is_in_pass = true;
   recorder->will_suspend = start->flags & VK_RENDERING_SUSPENDING_BIT;
   recorder->view_count = count_views(start->view_mask);
   if (start->render_pass)
      enter_subpass(buffer, start->render_pass, 0);
}

void
recorder_before_next_subpass(struct command_buffer *buffer)
{
   close_command(buffer);
   enter_subpass(buffer, buffer->recorder.render_pass,
                 buffer->recorder.subpass + 1);
}

void
recorder_before_pass_end(struct command_buffer *buffer)
{
   close_command(buffer);
}

void
recorder_after_pass_end(struct command_buffer *buffer)
{
   struct recorder *recorder = &buffer->recorder;
   recorder->is_in_pass = false;
   recorder->is_suspended = recorder->will_suspend;
   if (recorder->is_suspended)
      return;

   note_work(buffer);
   add_event(buffer, EVENT_END_PASS);
   if (recorder->level != SPOOL_FRAME)
      write_timestamp(buffer);
}

static void
add_secondary(struct command_buffer *buffer, struct recording *secondary)
{
   struct recorder *recorder = &buffer->recorder;
   struct recording *recording = buffer->recording;
   if (secondary->resumes)
      resume(buffer);

   struct recording **kept = array_push(&recording->secondaries);
   if (!kept) {
      recording->lost_events = true;
      return;
   }
   *kept = secondary;
   secondary->references++;
   struct event *event = add_event(buffer, EVENT_EXECUTE);
   if (event)
      event->secondary = secondary;

   recording->command_count += secondary->command_count;
   recording->pass_count += secondary->pass_count;
   recording->has_labels |= secondary->has_labels;
   if (!secondary->is_active)
      return;

   if (secondary->starts_untimed)
      note_work(buffer);
   if (secondary->has_timestamps)
      recorder->has_open_work = secondary->ends_untimed;
   recording->is_active = true;
   recording->has_timestamps |= secondary->has_timestamps;
   recorder->is_suspended = secondary->suspends;
}

void
recorder_before_execute(struct command_buffer *buffer, uint32_t count,
                        const VkCommandBuffer *secondaries)
{
   const struct recorder *recorder = &buffer->recorder;
   bool resumes = false;
   for (uint32_t i = count; i-- > 0;) {
      const struct recording *secondary =
         command_buffer_of(secondaries[i])->recording;
      if (secondary && secondary->is_active)
         resumes = secondary->resumes;
   }

   close_command(buffer);
   if (!recorder->is_in_pass && !resumes)
      start_interval(buffer, recorder->level != SPOOL_FRAME);
   for (uint32_t i = 0; i < count; i++) {
      struct recording *secondary =
         command_buffer_of(secondaries[i])->recording;
      if (secondary)
         add_secondary(buffer, secondary);
   }
}

void
recorder_after_execute(struct command_buffer *buffer)
{
   const struct recorder *recorder = &buffer->recorder;
   if (!recorder->is_in_pass && recorder->has_open_work &&
       recorder->level == SPOOL_DRAW)
      write_timestamp(buffer);
}

void
recorder_before_wait(struct command_buffer *buffer)
{
   struct recorder *recorder = &buffer->recorder;
   if (recorder->is_in_pass)
      return;
   if (recorder->has_open_work)
      write_timestamp(buffer);
   recorder->has_start = false;
}

void
recorder_note_query(struct command_buffer *buffer, VkQueryPool pool,
                    bool begins)
{
   struct recorder *recorder = &buffer->recorder;
   const VkQueryType type =
      resource_get(buffer->device, TABLE_QUERY_POOLS, HANDLE_ID(pool))
         .query_type;
   recorder->has_performance_query |=
      type == VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR;
   if (type == VK_QUERY_TYPE_PIPELINE_STATISTICS) {
      close_command(buffer);
      recorder->has_statistics_query = begins;
   }
}

/* Whether the layer must look up each pipeline that the program binds. With
 * --per draw and --per pass it must, because the measurements name their
 * pipelines. With --per frame there are only two reasons: a software renderer's
 * compile at a pipeline's first use must be timed, or the primitives must be
 * computed from the pipeline's topology because no query counts them.
 */
static bool
needs_pipelines(const struct command_buffer *buffer)
{
   const struct device *device = buffer->device;
   if (buffer->recorder.ignores_work)
      return false;
   return buffer->recorder.level != SPOOL_FRAME || device->is_software ||
          (device->wants_counts &&
           !(device->counts_geometry && buffer->recorder.uses_queries));
}

static struct pipeline *
find_bound(struct command_buffer *buffer, enum table table, uint64_t handle)
{
   return handle && needs_pipelines(buffer)
             ? keep_pipeline(buffer,
                             pipelines_find(buffer->device, table, handle))
             : NULL;
}

void
recorder_bind(struct command_buffer *buffer, VkPipelineBindPoint point,
              VkPipeline handle)
{
   struct recorder *recorder = &buffer->recorder;
   struct pipeline *pipeline =
      find_bound(buffer, TABLE_PIPELINES, HANDLE_ID(handle));
   if (point == VK_PIPELINE_BIND_POINT_COMPUTE)
      recorder->pipelines[BIND_COMPUTE] = pipeline;
   if (point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR)
      recorder->pipelines[BIND_RAYS] = pipeline;
   if (point != VK_PIPELINE_BIND_POINT_GRAPHICS)
      return;

   recorder->pipelines[BIND_GRAPHICS] = pipeline;
   recorder->shaders = (struct shader_set){0};
   recorder->has_new_shaders = false;
   if (!pipeline) {
      recorder->assembly = UNKNOWN_ASSEMBLY;
      return;
   }
   if (!pipeline->has_dynamic_topology)
      recorder->assembly.topology = pipeline->assembly.topology;
   if (!pipeline->has_dynamic_restart)
      recorder->assembly.restarts = pipeline->assembly.restarts;
   if (pipeline->awaits_compile)
      close_command(buffer);
}

void
recorder_bind_shader(struct command_buffer *buffer, VkShaderStageFlagBits stage,
                     uint64_t handle)
{
   struct recorder *recorder = &buffer->recorder;
   struct pipeline *shader = find_bound(buffer, TABLE_SHADER_OBJECTS, handle);
   if (stage == VK_SHADER_STAGE_COMPUTE_BIT) {
      recorder->pipelines[BIND_COMPUTE] = shader;
   } else {
      shader_set_bind(&recorder->shaders, stage, shader);
      recorder->has_new_shaders = true;
   }
}

void
recorder_label(struct command_buffer *buffer, const char *name)
{
   if (buffer->recorder.level == SPOOL_FRAME)
      return;
   buffer->recording->has_labels = true;
   struct event *event =
      add_event(buffer, name ? EVENT_BEGIN_LABEL : EVENT_END_LABEL);
   if (event && name)
      event->label = recording_keep_text(buffer->recording, name);
}

struct recording *
recorder_new_outer(struct device *device, const struct family *family)
{
   struct recording *outer =
      family->timestamp_mask ? recording_new(device) : NULL;
   struct event *event = outer ? recording_add(outer, EVENT_NOTHING) : NULL;
   if (event)
      event->timestamp = recording_take_queries(outer, QUERY_TIMESTAMP,
                                                writes_per_timestamp(device))
                            .number;
   if (!event || event->timestamp == NO_QUERY) {
      recording_unref(outer);
      return NULL;
   }
   outer->is_read_by_host = is_read_by_host(device, family, false);
   return outer;
}

void
recorder_write_outer(const struct recording *outer, VkCommandBuffer commands)
{
   const struct query_block *block = outer->blocks[QUERY_TIMESTAMP].items[0];
   for (uint32_t i = 0; i < block->used; i++)
      outer->device->next.vkCmdWriteTimestamp(commands, TIMESTAMP_STAGE,
                                              block->pool, block->first + i);
}
