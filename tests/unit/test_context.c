/* SPDX-License-Identifier: MIT */

/*
 * Monitors of pipeline statistics on a toy driver, whose batches run only when
 * a test says so. What needs the kernel's stream is tested through GL.
 */

#include "unit.h"

#include <stdlib.h>

#include "query/oa_context.h"

#define MAX_COMMANDS 8192

struct command {
   struct oa_snapshot snapshot; /* without values: a draw */
   unsigned vertices;
};

struct oa_driver {
   struct command commands[MAX_COMMANDS];
   unsigned emitted, submitted, run;
   unsigned batches;
   unsigned snapshots;
   uint64_t vertices;
   bool armed;
   bool out_of_memory;
};

static struct oa_driver toy;
static struct oa_gpu *gpu;
static struct oa_context *context;
static unsigned live_buffers, live_fences;

static void
run_gpu(void)
{
   for (; toy.run < toy.submitted; toy.run++) {
      const struct command *command = &toy.commands[toy.run];
      toy.vertices += command->vertices;
      if (command->snapshot.values) {
         command->snapshot.values->timestamp = toy.vertices;
         command->snapshot.values->registers[0] = toy.vertices;
         command->snapshot.values->completed = 1;
      }
   }
}

static bool
allocate_memory(struct oa_driver *driver, uint32_t size_B,
                struct oa_memory *memory)
{
   if (toy.out_of_memory)
      return false;
   memory->map = memset(aligned_alloc(4096, size_B), 0xff, size_B);
   memory->buffer = (struct oa_buffer *)memory->map;
   live_buffers++;
   return true;
}

static void
free_memory(struct oa_buffer *buffer)
{
   live_buffers--;
   free(buffer);
}

static struct oa_fence *
reference_fence(struct oa_driver *driver, enum oa_batch_slot slot)
{
   live_fences++;
   return NULL;
}

static void
release_fence(struct oa_driver *driver, struct oa_fence *fence)
{
   live_fences--;
}

static bool
wait_fence(struct oa_driver *driver, struct oa_fence *fence,
           int64_t deadline_ns)
{
   if (deadline_ns)
      run_gpu();
   return toy.run == toy.submitted;
}

static uintptr_t
emit(struct oa_driver *driver, enum oa_batch_slot slot,
     const struct oa_device *device, const struct oa_snapshot *snapshot,
     uint32_t report_id, const struct oa_memory *memory)
{
   oa_snapshot_clear(snapshot, report_id);
   toy.commands[toy.emitted++] = (struct command){.snapshot = *snapshot};
   return toy.snapshots++;
}

static uintptr_t
position(struct oa_driver *driver, enum oa_batch_slot slot)
{
   return toy.emitted - toy.submitted;
}

static bool
is_skipped(struct oa_driver *driver, enum oa_batch_slot slot)
{
   return false;
}

static void
make_room(struct oa_driver *driver, uint32_t commands_B)
{
}

static void
submit(struct oa_driver *driver, enum oa_batch_slot slot)
{
   oa_context_before_submit(context, slot);
   toy.submitted = toy.emitted;
   toy.batches++;
   oa_context_after_submit(context, slot);
}

static void
arm(struct oa_driver *driver, enum oa_batch_slot slot, bool on)
{
   if (slot == OA_SLOT_RENDER)
      toy.armed = on;
}

static uint32_t
context_id(struct oa_driver *driver)
{
   return 1;
}

static const struct oa_driver_ops toy_ops = {
   .fences = {wait_fence, release_fence},
   .free_memory = free_memory,
   .allocate_memory = allocate_memory,
   .reference_fence = reference_fence,
   .emit = emit,
   .position = position,
   .is_skipped = is_skipped,
   .make_room = make_room,
   .submit = submit,
   .arm = arm,
   .context_id = context_id,
};

static void
draw(unsigned vertices)
{
   if (toy.armed)
      oa_context_before_command(context, OA_SLOT_RENDER);
   toy.armed = false;
   toy.commands[toy.emitted++] = (struct command){.vertices = vertices};
}

static void
flush(void)
{
   submit(&toy, OA_SLOT_RENDER);
}

static struct oa_monitor *
begin(void)
{
   const uint16_t counters[] = {
      counter_named(&gpu->device, "N vertices submitted"),
      counter_named(&gpu->device, "Span Count"),
      counter_named(&gpu->device, "Result Status"),
   };
   struct oa_monitor *monitor = oa_monitor_create(
      context, &(struct oa_request){{counters, 3}, .preferred_set = OA_NO_SET});

   oa_monitor_begin(monitor);
   return monitor;
}

static void
expect_and_destroy(struct oa_monitor *monitor, unsigned vertices,
                   unsigned spans, enum oa_status status)
{
   assert_true(oa_monitor_is_ready(monitor, OA_WAIT));
   assert_int_equal(oa_monitor_result(monitor).values[0].u64, vertices);
   assert_int_equal(oa_monitor_result(monitor).values[1].u64, spans);
   assert_int_equal(oa_monitor_result(monitor).values[2].u64, status);
   oa_monitor_destroy(monitor);
}

static int
set_up(void **state)
{
   const struct intel_device_info info = info_of(IVY_BRIDGE);

   memset(&toy, 0, sizeof(toy));
   assert_int_equal(oa_gpu_get(2, &info, &gpu), OA_STATUS_EXACT);
   context = oa_context_create(gpu, -1, &toy_ops, &toy);
   return 0;
}

static int
tear_down(void **state)
{
   oa_context_destroy(context);
   oa_gpu_put(gpu);
   return live_buffers + live_fences;
}

static void
a_span_closes_with_its_batch(void **state)
{
   draw(1000);
   struct oa_monitor *monitor = begin();
   draw(3);
   flush();
   run_gpu();
   toy.vertices += 500; /* another context's */
   flush();
   draw(30);
   oa_monitor_end(monitor);
   draw(1000);
   expect_and_destroy(monitor, 33, 2, OA_STATUS_EXACT);
}

static void
monitors_nest_and_overlap(void **state)
{
   struct oa_monitor *outer = begin();
   draw(1);
   struct oa_monitor *first = begin();
   draw(10);
   struct oa_monitor *second = begin();
   draw(100);
   flush();
   oa_monitor_end(first);
   draw(1000);
   oa_monitor_end(second);
   oa_monitor_end(outer);

   expect_and_destroy(second, 1100, 2, OA_STATUS_EXACT);
   expect_and_destroy(first, 110, 1, OA_STATUS_EXACT);
   expect_and_destroy(outer, 1111, 2, OA_STATUS_EXACT);
}

static void
back_to_back_monitors_share_snapshots_and_give_memory_back(void **state)
{
   enum {
      COUNT = 2000
   };
   struct oa_monitor *monitors[COUNT];

   for (unsigned i = 0; i < COUNT; i++) {
      monitors[i] = begin();
      draw(i + 1);
      oa_monitor_end(monitors[i]);
   }
   assert_int_equal(toy.snapshots, COUNT + 1);
   assert_true(live_buffers > 1);

   assert_true(oa_monitor_is_ready(monitors[COUNT - 1], OA_WAIT));
   assert_int_equal(live_buffers, 1);
   for (unsigned i = 0; i < COUNT; i++)
      expect_and_destroy(monitors[i], i + 1, 1, OA_STATUS_EXACT);
   assert_int_equal(live_buffers, 0);
}

static void
a_poll_submits_once_and_a_peek_never(void **state)
{
   struct oa_monitor *monitor = begin();
   draw(3);
   oa_monitor_end(monitor);

   assert_false(oa_monitor_is_ready(monitor, OA_PEEK));
   assert_int_equal(toy.batches, 0);
   assert_false(oa_monitor_is_ready(monitor, OA_SUBMIT));
   assert_false(oa_monitor_is_ready(monitor, OA_SUBMIT));
   assert_int_equal(toy.batches, 1);

   run_gpu();
   assert_true(oa_monitor_is_ready(monitor, OA_PEEK));
   expect_and_destroy(monitor, 3, 1, OA_STATUS_EXACT);
}

static void
spans_in_flight_do_not_leak_into_the_next_measurement(void **state)
{
   struct oa_monitor *deleted = begin();
   struct oa_monitor *monitor = begin();
   draw(1000);
   flush();
   draw(1000);
   oa_monitor_destroy(deleted);
   oa_monitor_end(monitor);

   oa_monitor_begin(monitor);
   draw(3);
   oa_monitor_end(monitor);
   expect_and_destroy(monitor, 3, 1, OA_STATUS_EXACT);
}

static void
a_batch_that_never_ran_is_flagged(void **state)
{
   struct oa_monitor *lost = begin();
   draw(3);
   oa_monitor_end(lost);
   flush();
   toy.run = toy.submitted;

   struct oa_monitor *later = begin();
   draw(6);
   oa_monitor_end(later);

   expect_and_destroy(later, 6, 1, OA_STATUS_EXACT);
   expect_and_destroy(lost, 0, 0, OA_STATUS_GPU_RESET);
}

static void
no_memory_for_a_snapshot_is_flagged(void **state)
{
   toy.out_of_memory = true;
   struct oa_monitor *monitor = begin();
   draw(3);
   flush();
   toy.out_of_memory = false;
   draw(3);
   oa_monitor_end(monitor);
   expect_and_destroy(monitor, 0, 0, OA_STATUS_NO_MEMORY);
}

static void
more_than_a_day_is_flagged(void **state)
{
   /* A vertex takes one tick, so each draw takes 320 seconds. */
   struct oa_monitor *monitor = begin();
   for (unsigned i = 0; i < 271; i++) {
      draw(4000000000);
      flush();
   }
   oa_monitor_end(monitor);
   expect_and_destroy(monitor, 0, 0, OA_STATUS_TOO_LONG);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int
main(void)
{
   const struct CMUnitTest tests[] = {
      TEST(a_span_closes_with_its_batch),
      TEST(monitors_nest_and_overlap),
      TEST(back_to_back_monitors_share_snapshots_and_give_memory_back),
      TEST(a_poll_submits_once_and_a_peek_never),
      TEST(spans_in_flight_do_not_leak_into_the_next_measurement),
      TEST(a_batch_that_never_ran_is_flagged),
      TEST(no_memory_for_a_snapshot_is_flagged),
      TEST(more_than_a_day_is_flagged),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
