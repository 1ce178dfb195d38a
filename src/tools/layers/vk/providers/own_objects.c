/* SPDX-License-Identifier: MIT */

#include "own_objects.h"

#define MIN_BUFFER_WORDS 32768

/* A mapped buffer into which the GPU copies query results. Each run of a
 * command buffer takes the next free words. When all results have been read,
 * the buffer is used from its beginning again.
 */
struct result_buffer {
   struct result_buffer *next;
   VkBuffer handle;
   VkDeviceMemory memory;
   uint64_t *words;
   uint32_t word_count;
   uint32_t used_words;
   uint32_t user_count;
};

static VkCommandBuffer
allocate_commands(struct queue *queue)
{
   const struct device *device = queue->device;
   const VkCommandPoolCreateInfo pool_info = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
      .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
      .queueFamilyIndex = queue->family_index,
   };
   VkCommandPool pool = queue->command_pool;
   if (!pool && device->next.vkCreateCommandPool(device->handle, &pool_info,
                                                 NULL, &pool) != VK_SUCCESS)
      return NULL;
   queue->command_pool = pool;

   const VkCommandBufferAllocateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = pool,
      .commandBufferCount = 1,
   };
   VkCommandBuffer commands;
   if (device->next.vkAllocateCommandBuffers(device->handle, &info,
                                             &commands) != VK_SUCCESS)
      return NULL;

   /* A command buffer must point to the Vulkan loader's dispatch table. The
    * loader sets that pointer only in command buffers that the program
    * allocates, so ask it to do so for ours.
    */
   device->set_loader_data(device->handle, commands);
   return commands;
}

VkCommandBuffer
own_commands_begin(struct submission *submission)
{
   static const VkCommandBufferBeginInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
   };
   struct queue *queue = submission->queue;
   VkCommandBuffer *owned = array_push(&submission->own_commands);
   if (!owned)
      return NULL;

   *owned = queue->spare_commands.count
               ? queue->spare_commands.items[--queue->spare_commands.count]
               : allocate_commands(queue);
   if (*owned &&
       queue->device->next.vkBeginCommandBuffer(*owned, &info) == VK_SUCCESS)
      return *owned;
   submission->own_commands.count--;
   return NULL;
}

void
own_fence_take(struct submission *submission)
{
   static const VkFenceCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
   struct queue *queue = submission->queue;
   const struct device *device = queue->device;
   if (queue->spare_fences.count) {
      submission->fence =
         queue->spare_fences.items[--queue->spare_fences.count];
   } else {
      VkFence *made = array_push(&queue->fences);
      if (!made || device->next.vkCreateFence(device->handle, &info, NULL,
                                              made) != VK_SUCCESS) {
         queue->fences.count -= made != NULL;
         return;
      }
      submission->fence = *made;
   }
   submission->owns_fence = true;
}

/* Chooses the memory type for query results, or returns UINT32_MAX if none
 * fits. It prefers cached memory, because the host reads every result.
 */
static uint32_t
choose_memory_type(const struct device *device, uint32_t allowed)
{
   const VkMemoryPropertyFlags needed = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
   const VkMemoryPropertyFlags choices[] = {
      needed | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, needed};
   for (unsigned i = 0; i < 2; i++) {
      for (uint32_t type = 0; type < device->memory.memoryTypeCount; type++) {
         if (allowed & 1u << type &&
             (device->memory.memoryTypes[type].propertyFlags & choices[i]) ==
                choices[i])
            return type;
      }
   }
   return UINT32_MAX;
}

static void
destroy_buffer(const struct device *device, struct result_buffer *buffer)
{
   device->next.vkDestroyBuffer(device->handle, buffer->handle, NULL);
   device->next.vkFreeMemory(device->handle, buffer->memory, NULL);
   free(buffer);
}

static bool
make_buffer(const struct device *device, struct result_buffer *buffer)
{
   const struct device_functions *next = &device->next;
   const VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = (VkDeviceSize)buffer->word_count * sizeof(uint64_t),
      .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
   };
   VkBuffer handle;
   if (next->vkCreateBuffer(device->handle, &info, NULL, &handle) != VK_SUCCESS)
      return false;
   buffer->handle = handle;

   VkMemoryRequirements needs;
   next->vkGetBufferMemoryRequirements(device->handle, handle, &needs);
   const VkMemoryAllocateInfo allocation = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .allocationSize = needs.size,
      .memoryTypeIndex = choose_memory_type(device, needs.memoryTypeBits),
   };
   VkDeviceMemory memory;
   if (allocation.memoryTypeIndex == UINT32_MAX ||
       next->vkAllocateMemory(device->handle, &allocation, NULL, &memory) !=
          VK_SUCCESS)
      return false;
   buffer->memory = memory;

   return next->vkBindBufferMemory(device->handle, handle, memory, 0) ==
             VK_SUCCESS &&
          next->vkMapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0,
                            (void **)&buffer->words) == VK_SUCCESS;
}

static struct result_buffer *
buffer_with_room(struct queue *queue, uint32_t word_count)
{
   struct result_buffer *buffer = queue->result_buffers;
   while (buffer && buffer->word_count - buffer->used_words < word_count)
      buffer = buffer->next;
   if (buffer || !(buffer = calloc(1, sizeof(*buffer))))
      return buffer;

   /* Round the size up to a power of two, so that a slowly growing frame does
    * not need a new buffer each time.
    */
   buffer->word_count = MIN_BUFFER_WORDS;
   while (buffer->word_count < word_count && buffer->word_count < 1u << 31)
      buffer->word_count *= 2;
   if (buffer->word_count < word_count || !make_buffer(queue->device, buffer)) {
      destroy_buffer(queue->device, buffer);
      return NULL;
   }
   buffer->next = queue->result_buffers;
   return queue->result_buffers = buffer;
}

bool
own_results_take(struct queue *queue, struct execution *execution,
                 VkBuffer *handle, VkDeviceSize *offset_B)
{
   const uint32_t word_count =
      recording_first_word(execution->recording, QUERY_KIND_COUNT);
   struct result_buffer *buffer = buffer_with_room(queue, word_count);
   if (!buffer)
      return false;

   *handle = buffer->handle;
   *offset_B = (VkDeviceSize)buffer->used_words * sizeof(uint64_t);
   execution->buffer = buffer;
   execution->results = memset(buffer->words + buffer->used_words, 0,
                               word_count * sizeof(uint64_t));
   buffer->used_words += word_count;
   buffer->user_count++;
   return true;
}

/* Puts the command buffers and the fence that the layer added to a finished
 * submit on the queue's lists for reuse, and releases the memory for its query
 * results. If a list cannot grow, the object stays unused until its device is
 * destroyed.
 */
void
own_objects_give_back(struct submission *submission)
{
   struct queue *queue = submission->queue;
   const struct device *device = queue->device;
   ARRAY_FOR_EACH(execution, &submission->executions) {
      if (execution->buffer && !--execution->buffer->user_count)
         execution->buffer->used_words = 0;
   }
   ARRAY_FOR_EACH(commands, &submission->own_commands) {
      VkCommandBuffer *spare = array_push(&queue->spare_commands);
      if (spare)
         *spare = *commands;
   }
   if (submission->owns_fence &&
       device->next.vkResetFences(device->handle, 1, &submission->fence) ==
          VK_SUCCESS) {
      VkFence *spare = array_push(&queue->spare_fences);
      if (spare)
         *spare = submission->fence;
   }
}

void
own_objects_destroy(struct queue *queue)
{
   const struct device *device = queue->device;
   device->next.vkDestroyCommandPool(device->handle, queue->command_pool, NULL);
   ARRAY_FOR_EACH(fence, &queue->fences)
      device->next.vkDestroyFence(device->handle, *fence, NULL);
   while (queue->result_buffers) {
      struct result_buffer *buffer = queue->result_buffers;
      queue->result_buffers = buffer->next;
      destroy_buffer(device, buffer);
   }
   free(queue->spare_commands.items);
   free(queue->fences.items);
   free(queue->spare_fences.items);
}
