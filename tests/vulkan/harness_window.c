/* SPDX-License-Identifier: MIT */

#include "harness.h"

#include <xcb/xcb.h>
#include <vulkan/vulkan_xcb.h>

#define WINDOW_SIZE 32
#define MAX_IMAGES  8

struct window {
   xcb_connection_t *connection;
   VkSurfaceKHR surface;
   VkSwapchainKHR swapchain;
   uint32_t image; /* the one that was acquired last */

   /* For each image: the change of its layout, and what present waits for. */
   VkCommandBuffer transitions[MAX_IMAGES];
   VkSemaphore drawn[MAX_IMAGES];

   /* More of them than there can be frames in flight, used in turn. */
   VkSemaphore acquired[2 * MAX_IMAGES];
   unsigned acquire_count;
};

void
window_remake_swapchain(struct gpu *gpu, bool passes_old_one)
{
   struct window *window = gpu->window;
   VkSwapchainKHR old = window->swapchain;
   if (old)
      CHECK(vkDeviceWaitIdle(gpu->device));
   if (!passes_old_one) {
      vkDestroySwapchainKHR(gpu->device, old, NULL);
      old = VK_NULL_HANDLE;
   }

   VkSurfaceCapabilitiesKHR limits;
   CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical,
                                                   window->surface, &limits));
   CHECK(vkCreateSwapchainKHR(
      gpu->device,
      INFO(VkSwapchainCreateInfoKHR, SWAPCHAIN_CREATE_INFO_KHR,
           .surface = window->surface, .minImageCount = limits.minImageCount,
           .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
           .imageExtent = limits.currentExtent, .imageArrayLayers = 1,
           .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
           .preTransform = limits.currentTransform,
           .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
           .presentMode = VK_PRESENT_MODE_FIFO_KHR, .oldSwapchain = old),
      NULL, &window->swapchain));
   vkDestroySwapchainKHR(gpu->device, old, NULL);

   VkImage images[MAX_IMAGES];
   uint32_t count;
   CHECK(vkGetSwapchainImagesKHR(gpu->device, window->swapchain, &count, NULL));
   CHECK(
      vkGetSwapchainImagesKHR(gpu->device, window->swapchain, &count, images));
   for (uint32_t i = 0; i < count; i++) {
      window->transitions[i] = gpu_record(
         gpu, gpu->queues, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, NULL);
      vkCmdPipelineBarrier(
         window->transitions[i], VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
         INFO(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER,
              .newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, .image = images[i],
              .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}));
      CHECK(vkEndCommandBuffer(window->transitions[i]));
   }
}

void
window_open(struct gpu *gpu)
{
   struct window *window = gpu->window = calloc(1, sizeof(*window));
   xcb_connection_t *connection = window->connection = xcb_connect(NULL, NULL);
   if (xcb_connection_has_error(connection)) {
      fputs("cannot connect to the X server\n", stderr);
      exit(3);
   }

   const xcb_screen_t *screen =
      xcb_setup_roots_iterator(xcb_get_setup(connection)).data;
   const xcb_window_t id = xcb_generate_id(connection);
   xcb_create_window(connection, XCB_COPY_FROM_PARENT, id, screen->root, 0, 0,
                     WINDOW_SIZE, WINDOW_SIZE, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT,
                     screen->root_visual, 0, NULL);
   xcb_map_window(connection, id);
   CHECK(vkCreateXcbSurfaceKHR(gpu->instance,
                               INFO(VkXcbSurfaceCreateInfoKHR,
                                    XCB_SURFACE_CREATE_INFO_KHR,
                                    .connection = connection, .window = id),
                               NULL, &window->surface));

   for (unsigned i = 0; i < MAX_IMAGES; i++)
      window->drawn[i] = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY);
   for (unsigned i = 0; i < 2 * MAX_IMAGES; i++)
      window->acquired[i] = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY);
   window_remake_swapchain(gpu, true);
}

void
window_close(struct gpu *gpu)
{
   vkDestroySwapchainKHR(gpu->device, gpu->window->swapchain, NULL);
   vkDestroySurfaceKHR(gpu->instance, gpu->window->surface, NULL);
   xcb_disconnect(gpu->window->connection);
   free(gpu->window);
}

void
window_submit(struct gpu *gpu, VkCommandBuffer commands, VkFence fence)
{
   struct window *window = gpu->window;
   VkSemaphore acquired =
      window->acquired[window->acquire_count++ % (2 * MAX_IMAGES)];
   CHECK(vkAcquireNextImageKHR(gpu->device, window->swapchain, UINT64_MAX,
                               acquired, VK_NULL_HANDLE, &window->image));

   const VkCommandBuffer all[] = {window->transitions[window->image], commands};
   CHECK(vkQueueSubmit(
      gpu->queues->handle, 1,
      INFO(VkSubmitInfo, SUBMIT_INFO, .waitSemaphoreCount = 1,
           .pWaitSemaphores = &acquired,
           .pWaitDstStageMask =
              &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
           .commandBufferCount = commands ? 2 : 1, .pCommandBuffers = all,
           .signalSemaphoreCount = 1,
           .pSignalSemaphores = &window->drawn[window->image]),
      fence));
}

void
window_present(struct gpu *gpu, const struct queue *queue)
{
   const struct window *window = gpu->window;
   CHECK(vkQueuePresentKHR(
      queue->handle,
      INFO(VkPresentInfoKHR, PRESENT_INFO_KHR, .waitSemaphoreCount = 1,
           .pWaitSemaphores = &window->drawn[window->image],
           .swapchainCount = 1, .pSwapchains = &window->swapchain,
           .pImageIndices = &window->image)));
}
