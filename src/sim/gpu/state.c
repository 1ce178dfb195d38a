/* SPDX-License-Identifier: MIT */

#include "gpu/state.h"
#include "gpu/eu_kernel.h"
#include "gpu/gpu.h"

#define CLIP_REJECT_ALL 3
#define PIPELINE_GPGPU  2
#define SURFACE_NULL    7

static void
set_shader(enum stage stage, bool enabled, bool counted, uint32_t kernel_dw)
{
   struct shader_state *shader = &gpu.job->context->image.shaders[stage];

   shader->enabled = enabled;
   shader->counted = counted;
   shader->kernel_offset = kernel_dw & ~63u;
   shader->scanned_batch = 0;
}

static void
set_base(uint64_t *base, const uint32_t *dw)
{
   if (dw[0] & 1)
      *base = command_address(dw) & ~(PAGE_B - 1);
}

static uint32_t
read_unit_state(uint32_t pointer, unsigned dword)
{
   const uint8_t *memory = gpu_memory((pointer & ~31u) + 4 * dword, 4, NULL);
   return memory ? *(const uint32_t *)memory : 0;
}

/* Handles 3DSTATE_PIPELINED_POINTERS, noting which shader stages are on and
 * which add to the pipeline statistics. On Gen4 and Gen5, each stage's state is
 * a struct in memory, and this command holds only pointers to those structs.
 */
static void
record_unit_pointers(struct context_image *image, const uint32_t *dw)
{
   set_shader(STAGE_VS, true, read_unit_state(dw[1], 4) & BIT(10), 0);
   set_shader(STAGE_PS, read_unit_state(dw[5], 5) & BIT(19),
              read_unit_state(dw[5], 4) & 1, 0);
   image->clip_counted = read_unit_state(dw[3], 4) & BIT(10);
}

static void
record_index_buffer(struct context_image *image, const uint32_t *dw)
{
   unsigned verx10 = sim.device->verx10;

   image->index_size_B = 1 << MIN(2, bits(dw[verx10 >= 80], 9, 8));
   image->index_address = command_address(dw + (verx10 >= 80 ? 2 : 1));
   if (verx10 < 75) {
      image->cut_enabled = dw[0] & BIT(10);
      image->cut_index = BIT(8 * image->index_size_B) - 1;
   }
}

static void
record_shader(struct context_image *image, enum opcode opcode,
              const uint32_t *dw)
{
   unsigned verx10 = sim.device->verx10;
   struct shader_state *ps = &image->shaders[STAGE_PS];
   uint32_t control = dw[verx10 >= 80 ? 7 : 5];

   switch (opcode) {
   case STATE_VS:
      set_shader(STAGE_VS, control & 1, control & BIT(10), dw[1]);
      break;
   case STATE_HS:
      set_shader(STAGE_HS, dw[2] & BIT(31), dw[2] & BIT(29), dw[3]);
      break;
   case STATE_DS:
      set_shader(STAGE_DS, control & 1, control & BIT(10), dw[1]);
      break;
   case STATE_GS:
      set_shader(STAGE_GS, verx10 == 60 ? dw[6] & BIT(15) : control & 1,
                 control & BIT(10), dw[1]);
      if (verx10 == 60)
         image->so_enabled = image->so_counted = control & BIT(9);
      break;
   case STATE_WM:
      if (verx10 == 60)
         set_shader(STAGE_PS, dw[5] & BIT(19), dw[4] & BIT(31), dw[1]);
      else
         set_shader(STAGE_PS, verx10 >= 80 ? ps->enabled : dw[1] & BIT(29),
                    dw[1] & BIT(31), ps->kernel_offset);
      break;
   case STATE_PS:
      set_shader(STAGE_PS, ps->enabled, ps->counted, dw[1]);
      break;
   case STATE_PS_EXTRA:
      ps->enabled = dw[1] & BIT(31);
      break;
   default:
      break;
   }
}

void
state_record(enum opcode opcode, const uint32_t *dw)
{
   struct context_image *image = &gpu.job->context->image;
   unsigned verx10 = sim.device->verx10;

   switch (opcode) {
   case STATE_BASE_ADDRESS:
      if (verx10 >= 60) {
         set_base(&image->dynamic_base, dw + (verx10 >= 80 ? 6 : 3));
         set_base(&image->instruction_base, dw + (verx10 >= 80 ? 10 : 5));
      }
      break;
   case STATE_VF_STATISTICS:
   case STATE_GEN4_VF_STATISTICS:
      image->vf_counted = dw[0] & 1;
      break;
   case PIPELINE_SELECT:
      image->gpgpu_selected = bits(dw[0], 1, 0) == PIPELINE_GPGPU;
      break;
   case STATE_VERTEX_BUFFERS:
      if (verx10 >= 80 && bits(dw[1], 31, 26) == 0)
         image->vertex_address = command_address(dw + 2);
      break;
   case STATE_VIEWPORT_POINTERS:
      image->viewport_offset = dw[1] & ~63u;
      break;
   case STATE_PIPELINED_POINTERS:
      record_unit_pointers(image, dw);
      break;
   case STATE_DEPTH_BUFFER:
   case STATE_GEN4_DEPTH_BUFFER:
      if ((verx10 >= 70) == (opcode == STATE_DEPTH_BUFFER))
         image->has_depth = bits(dw[1], 31, 29) != SURFACE_NULL;
      break;
   case STATE_INDEX_BUFFER:
      record_index_buffer(image, dw);
      break;
   case STATE_VF:
      image->cut_enabled = dw[0] & BIT(8);
      image->cut_index = dw[1];
      break;
   case STATE_CLIP:
      image->clip_counted = dw[1] & BIT(10);
      image->clip_rejects = bits(dw[2], 15, 13) == CLIP_REJECT_ALL;
      break;
   case STATE_STREAMOUT:
      image->so_enabled = dw[1] & BIT(31);
      image->rendering_disabled = dw[1] & BIT(30);
      image->so_counted = dw[1] & BIT(25);
      break;
   case STATE_VF_TOPOLOGY:
      image->topology = bits(dw[1], 5, 0);
      break;
   case STATE_DRAWING_RECTANGLE:
      image->width = (uint16_t)(dw[2] - dw[1] + 1);
      image->height = (uint16_t)((dw[2] >> 16) - (dw[1] >> 16) + 1);
      break;
   case MEDIA_INTERFACE_DESCRIPTOR_LOAD:
      image->descriptor_offset = dw[3];
      image->shaders[STAGE_CS].scanned_batch = 0;
      break;
   default:
      record_shader(image, opcode, dw);
      break;
   }
}

/* Returns the numbers of instructions, texture look-ups and memory accesses in
 * the stage's current shader, from which a draw's duration is estimated. On
 * Gen4 and Gen5, and for a shader that cannot be read, it assumes 16
 * instructions.
 */
struct kernel_cost
state_kernel_cost(enum stage stage)
{
   struct context_image *image = &gpu.job->context->image;
   struct shader_state *shader = &image->shaders[stage];

   if (shader->scanned_batch == gpu.job->serial)
      return shader->cost;

   if (stage == STAGE_CS) {
      const uint8_t *descriptor = gpu_memory(
         (image->dynamic_base + image->descriptor_offset) & ~3ull, 4, NULL);
      shader->kernel_offset =
         descriptor ? *(const uint32_t *)descriptor & ~63u : 0;
   }
   if (sim.device->verx10 < 60 ||
       !kernel_scan(image->instruction_base + shader->kernel_offset,
                    &shader->cost))
      shader->cost = (struct kernel_cost){.instructions = 16};

   shader->scanned_batch = gpu.job->serial;
   return shader->cost;
}

static uint32_t
float_distance(const uint8_t *memory, unsigned from, unsigned to)
{
   float low, high;
   memcpy(&low, memory + from * sizeof(float), sizeof(float));
   memcpy(&high, memory + to * sizeof(float), sizeof(float));
   return high - low > 0 && high - low <= UINT16_MAX ? (uint32_t)(high - low)
                                                     : 0;
}

/* Returns the size in pixels of the area that the next draw or blit can cover.
 * Mesa's two drivers reveal it in different ways. crocus sets the GPU's drawing
 * rectangle to the render target's size. iris leaves that rectangle unbounded,
 * so the size is taken from the viewport or, for a blit, from the three
 * vertices that give its corners.
 */
struct extent
state_target_extent(bool is_blit)
{
   const struct context_image *image = &gpu.job->context->image;
   if (image->width)
      return (struct extent){image->width, image->height};

   const uint8_t *memory =
      is_blit ? gpu_memory(image->vertex_address, 9 * sizeof(float), NULL)
              : gpu_memory(image->dynamic_base + image->viewport_offset,
                           16 * sizeof(float), NULL);
   if (!memory)
      return (struct extent){1, 1};
   if (is_blit)
      return (struct extent){float_distance(memory, 3, 0),
                             float_distance(memory, 7, 1)};
   return (struct extent){float_distance(memory, 12, 13) + 1,
                          float_distance(memory, 14, 15) + 1};
}
