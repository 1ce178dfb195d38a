/* SPDX-License-Identifier: MIT */

/*
 * The stream's owner on a toy kernel, which takes the place of the i915
 * folder's system calls. Its clock moves, and its batches finish, only when a
 * test says so or the owner waits.
 */

#include "unit.h"

#include <stdlib.h>

#include "drm-uapi/i915_drm.h"

#include "i915/oa_config.h"
#include "i915/oa_own_batch.h"
#include "stream/oa_stream_owner.h"

#define STREAM_FD 42

/* A0 gains this much in every tick. */
#define COUNTS_PER_TICK 1000

struct oa_fence {
   bool queued;
};

static struct toy_kernel {
   uint64_t ticks;
   uint32_t reset_count;
   enum oa_status refusal;

   bool is_open;
   struct oa_perf_params params;
   uint64_t reported_ticks;
   bool is_mute;

   unsigned opens, reads, queued_batches, live_fences;
} toy;

static const struct oa_kernel kernel;
static struct oa_device device;
static struct oa_stream_owner *owner;
static struct oa_reader *first, *second;

static struct oa_report
report_at(uint64_t ticks)
{
   struct oa_report report = {{1, ticks}};

   report.dw[device.format->a_dw] = ticks * COUNTS_PER_TICK;
   return report;
}

bool
oa_kernel_read_ticks(const struct oa_kernel *unused, uint64_t *ticks)
{
   *ticks = toy.ticks;
   return true;
}

uint32_t
oa_kernel_reset_count(const struct oa_kernel *unused)
{
   return toy.reset_count;
}

bool
oa_kernel_context_has_hung(int drm_fd, uint32_t context_id)
{
   return false;
}

int
oa_wait_for_context(int drm_fd, uint32_t context_id, int64_t deadline_ns)
{
   return 0;
}

enum oa_status
oa_status_of_errno(int error)
{
   return OA_STATUS_REFUSED;
}

bool
oa_ran_out_of_descriptors(void)
{
   return false;
}

uint64_t
oa_config_id(const struct oa_kernel *unused, const char *guid)
{
   return 0;
}

enum oa_status
oa_perf_open(const struct oa_kernel *unused, const struct oa_device *gpu,
             const struct oa_perf_params *params, int *fd)
{
   assert_false(toy.is_open);
   if (toy.refusal)
      return toy.refusal;

   toy.is_open = true;
   toy.is_mute = false;
   toy.params = *params;
   toy.reported_ticks = toy.ticks;
   toy.opens++;
   *fd = STREAM_FD;
   return OA_STATUS_EXACT;
}

size_t
oa_perf_read(int fd, void *records, size_t room_B)
{
   const uint64_t period_ticks = UINT64_C(2) << toy.params.exponent;
   struct sample {
      struct drm_i915_perf_record_header header;
      struct oa_report report;
   } sample = {.header = {DRM_I915_PERF_RECORD_SAMPLE, 0, sizeof(sample)}};

   assert_true(toy.is_open && fd == STREAM_FD && room_B >= sizeof(sample));
   toy.reads++;
   if (toy.is_mute || toy.reported_ticks + period_ticks > toy.ticks)
      return 0;

   toy.reported_ticks += period_ticks;
   sample.report = report_at(toy.reported_ticks);
   memcpy(records, &sample, sizeof(sample));
   return sizeof(sample);
}

bool
oa_perf_wait(int fd, int timeout_ms)
{
   return true;
}

/* A report command that finds the OA unit off may hang the GPU. */
void
oa_perf_close(int fd)
{
   assert_true(toy.is_open && fd == STREAM_FD);
   assert_int_equal(toy.queued_batches, 0);
   toy.is_open = false;
}

static bool
wait_fence(struct oa_driver *driver, struct oa_fence *fence,
           int64_t deadline_ns)
{
   if (deadline_ns && fence->queued) {
      fence->queued = false;
      toy.queued_batches--;
   }
   return !fence->queued;
}

static void
release_fence(struct oa_driver *driver, struct oa_fence *fence)
{
   toy.live_fences--;
}

static void
wait_for_render_slot(struct oa_driver *driver)
{
}

static const struct oa_fence_ops fence_ops = {wait_fence, release_fence,
                                              wait_for_render_slot};

static void
start(enum pci_id id, const struct oa_fence_ops *fences)
{
   toy = (struct toy_kernel){.ticks = 1 << 28};
   device = device_of(id);
   owner = oa_stream_owner_create(&kernel, &device);
   first = oa_reader_create(owner, fences, NULL);
   second = oa_reader_create(owner, fences, NULL);
}

static int
finish(void **state)
{
   oa_reader_destroy(first);
   oa_reader_destroy(second);
   const bool clean = !toy.is_open && !toy.live_fences;

   oa_stream_owner_destroy(owner);
   return clean ? 0 : -1;
}

static struct oa_stream_info info;

static enum oa_status
acquire_as(struct oa_reader *reader, int set, struct oa_stream_request request)
{
   const uint16_t counter = counter_named(&device, "A0");
   const struct oa_request counters = {{&counter, 1}, set, .exact_set = true};

   request.counters = &counters;
   return oa_reader_acquire(reader, &request, &info);
}

/* Each reader measures a context of its own, numbered 1 and 2. */
static enum oa_status
acquire(struct oa_reader *reader, int set)
{
   const uint32_t context = reader == first ? 1 : 2;

   return acquire_as(
      reader, set,
      (struct oa_stream_request){.filter = {context, .context_id = context}});
}

static struct oa_stream_batch *
build_batch(struct oa_reader *reader, struct oa_fence *fence)
{
   toy.live_fences++;
   return oa_reader_add_batch(reader, fence);
}

static void
submit(struct oa_reader *reader, struct oa_stream_batch *batch,
       struct oa_fence *fence)
{
   int64_t mark;

   assert_int_equal(oa_reader_before_submit(reader, batch, &mark), 0);
   assert_true(toy.is_open);
   fence->queued = true;
   toy.queued_batches++;
   oa_reader_after_submit(reader, batch);
}

struct bracket {
   int64_t mark;
   uint64_t begin_ticks, end_ticks;
   struct oa_totals counts;
};

static struct bracket
run_bracket(struct oa_reader *reader, uint64_t ticks)
{
   struct bracket bracket = {0};

   assert_int_equal(oa_reader_before_external_batch(reader, &bracket.mark), 0);
   bracket.begin_ticks = toy.ticks += 10;
   bracket.end_ticks = toy.ticks += ticks;
   toy.ticks += device.safe_ticks;
   return bracket;
}

#define PENDING (-1)

static int
check(struct oa_reader *reader, struct bracket *bracket)
{
   struct oa_snapshot_values values[] = {{.timestamp = bracket->begin_ticks},
                                         {.timestamp = bracket->end_ticks}};
   struct oa_report reports[] = {report_at(bracket->begin_ticks),
                                 report_at(bracket->end_ticks)};
   const struct oa_snapshot_layout layout = {.report = true};
   struct oa_interval interval = {
      .begin = &(struct oa_snapshot){layout, &values[0], &reports[0]},
      .end = &(struct oa_snapshot){layout, &values[1], &reports[1]},
      .wanted = layout,
      .inputs = OA_ALL_INPUTS,
   };
   struct oa_outcome outcome = {.wanted = OA_ALL_INPUTS};

   if (!oa_reader_check(reader, bracket->mark, &interval, NULL, &outcome,
                        &bracket->counts))
      return PENDING;
   return outcome.status;
}

static void
readers_share_one_stream_and_the_last_closes_it(void **state)
{
   start(HASWELL_GT2, NULL);
   assert_int_equal(acquire(first, 0), OA_STATUS_EXACT);
   assert_int_equal(acquire(second, 0), OA_STATUS_EXACT);

   oa_reader_release(first);
   oa_reader_allow_close(first);
   oa_reader_allow_close(second);
   oa_reader_release(second);
   assert_true(toy.is_open);

   oa_reader_allow_close(second);
   assert_false(toy.is_open);
   assert_int_equal(toy.opens, 1);
}

static void
another_set_is_busy_until_the_first_is_released(void **state)
{
   start(HASWELL_GT2, NULL);
   acquire(first, 0);
   assert_int_equal(acquire(second, 1), OA_STATUS_BUSY);
   assert_int_equal(info.params.set, 0);

   oa_reader_release(first);
   assert_int_equal(acquire(second, 1), OA_STATUS_EXACT);
   assert_int_equal(toy.params.set, 1);
}

static void
an_exclusive_reader_shares_with_nobody(void **state)
{
   const struct oa_stream_request exclusive = {.exclusive = true};

   start(HASWELL_GT2, NULL);
   acquire(first, 0);
   assert_int_equal(acquire_as(second, 0, exclusive), OA_STATUS_BUSY);

   oa_reader_release(first);
   assert_int_equal(acquire_as(second, 0, exclusive), OA_STATUS_EXACT);
   assert_int_equal(acquire(first, 0), OA_STATUS_BUSY);
   assert_true(info.exclusive);
}

static void
a_refusal_is_passed_on_and_not_remembered(void **state)
{
   start(BROADWELL, NULL);
   toy.refusal = OA_STATUS_HELD;
   assert_int_equal(acquire(first, 0), OA_STATUS_HELD);

   toy.refusal = OA_STATUS_EXACT;
   assert_int_equal(acquire(second, 1), OA_STATUS_EXACT);
}

static void
a_set_changes_only_after_the_batches_that_count_on_it(void **state)
{
   struct oa_fence fence = {0};

   start(HASWELL_GT2, &fence_ops);
   acquire(first, 0);
   struct oa_stream_batch *batch = build_batch(first, &fence);
   oa_reader_release(first);

   assert_int_equal(acquire(second, 1), OA_STATUS_BUSY);
   assert_false(info.blocked_by_own_batches);
   assert_int_equal(acquire(first, 1), OA_STATUS_BUSY);
   assert_true(info.blocked_by_own_batches);

   submit(first, batch, &fence);
   assert_int_equal(acquire(second, 1), OA_STATUS_EXACT);
   assert_false(fence.queued);
   oa_reader_remove_batch(first, batch);
}

static void
a_stream_that_may_have_overflowed_is_not_read_under_a_batch(void **state)
{
   struct oa_fence fence = {0};

   start(BROADWELL, &fence_ops);
   acquire(first, 0);
   struct oa_stream_batch *batch = build_batch(first, &fence);
   submit(first, batch, &fence);

   toy.ticks += oa_ns_to_ticks(&device, 120 * GHZ);
   toy.reads = 0;
   oa_reader_read(first);
   assert_int_equal(toy.reads, 0);

   wait_fence(NULL, &fence, INT64_MAX);
   oa_reader_read(first);
   assert_true(toy.reads > 0);
   oa_reader_remove_batch(first, batch);
}

static void
a_long_interval_is_summed_from_the_reports_once_they_are_read(void **state)
{
   start(HASWELL_GT2, NULL);
   acquire(first, 0);
   const uint64_t ticks = 20 * device.safe_ticks;
   struct bracket bracket = run_bracket(first, ticks);

   assert_int_equal(check(first, &bracket), PENDING);
   oa_reader_read(second);
   assert_int_equal(check(first, &bracket), OA_STATUS_EXACT);
   assert_true(bracket.counts.a[0] > UINT32_MAX);
   assert_int_equal(bracket.counts.a[0], ticks * COUNTS_PER_TICK);
}

static void
one_reader_cannot_drop_what_another_needs(void **state)
{
   start(HASWELL_GT2, NULL);
   acquire(first, 0);
   acquire(second, 0);
   struct bracket bracket = run_bracket(first, 20 * device.safe_ticks);
   oa_reader_release(first);
   oa_reader_allow_close(first);

   struct oa_timed_report next = {.ticks = bracket.mark};
   bool continuous;
   unsigned reports = 0;
   for (unsigned round = 0; round < 3; round++) {
      toy.ticks += 100 * device.safe_ticks;
      oa_reader_read(second);
      while (oa_reader_next_report(second, next.ticks, &next, &continuous))
         reports += continuous;
   }

   assert_true(reports > 1000);
   assert_int_equal(check(first, &bracket), OA_STATUS_EXACT);
}

static void
an_interval_outlasts_its_stream(void **state)
{
   start(HASWELL_GT2, NULL);
   acquire(first, 0);
   struct bracket bracket = run_bracket(first, 20 * device.safe_ticks);
   oa_reader_release(first);

   assert_int_equal(acquire(second, 1), OA_STATUS_EXACT);
   assert_int_equal(check(first, &bracket), OA_STATUS_EXACT);
}

static void
an_interval_that_ran_under_a_later_set_is_lost(void **state)
{
   struct bracket bracket;

   start(HASWELL_GT2, NULL);
   acquire(first, 0);
   oa_reader_before_external_batch(first, &bracket.mark);
   oa_reader_release(first);

   toy.ticks += 100;
   acquire(second, 1);
   bracket.begin_ticks = toy.ticks += 100;
   bracket.end_ticks = toy.ticks += 100;
   assert_int_equal(check(first, &bracket), OA_STATUS_REPORTS_LOST);
}

static void
a_silent_stream_loses_one_interval_and_is_opened_again(void **state)
{
   start(HASWELL_GT2, NULL);
   acquire(first, 0);
   toy.is_mute = true;
   struct bracket bracket = run_bracket(first, 20 * device.safe_ticks);
   toy.ticks += oa_ns_to_ticks(&device, OA_STREAM_DEADLINE_NS);
   oa_reader_read(first);
   assert_int_equal(check(first, &bracket), OA_STATUS_REPORTS_LOST);

   bracket = run_bracket(first, 20 * device.safe_ticks);
   oa_reader_read(first);
   assert_int_equal(check(first, &bracket), OA_STATUS_EXACT);
   assert_int_equal(toy.opens, 2);
}

static void
a_reset_reopens_the_stream_once(void **state)
{
   start(BROADWELL, NULL);
   acquire(first, 0);
   const struct bracket before = run_bracket(first, 100);

   toy.reset_count++;
   const struct bracket after = run_bracket(first, 100);
   assert_int_equal(toy.opens, 2);

   oa_reader_note_possible_reset(first, before.mark);
   run_bracket(first, 100);
   assert_int_equal(toy.opens, 2);

   oa_reader_note_possible_reset(first, after.mark);
   run_bracket(first, 100);
   assert_int_equal(toy.opens, 3);
}

static void
a_gen12_stream_serves_one_context_and_is_never_read(void **state)
{
   start(TIGER_LAKE, &fence_ops);
   acquire(first, 0);
   assert_int_equal(acquire(second, 0), OA_STATUS_BUSY);

   toy.ticks += 100 * device.safe_ticks;
   oa_reader_read(first);
   oa_reader_release(first);
   assert_int_equal(acquire(second, 0), OA_STATUS_EXACT);
   assert_int_equal(toy.params.filter.context_id, 2);
   assert_int_equal(toy.reads, 0);
}

static void
the_filter_passes_on_when_its_context_goes(void **state)
{
   struct oa_fence fence = {0};

   start(SKYLAKE, &fence_ops);
   acquire(first, 0);
   assert_int_equal(toy.params.filter.context_id, 1);
   assert_int_equal(acquire(second, 0), OA_STATUS_EXACT);
   struct oa_stream_batch *batch = build_batch(second, &fence);

   oa_reader_destroy(first);
   first = NULL;
   submit(second, batch, &fence);
   assert_int_equal(toy.params.filter.context_id, 2);

   wait_fence(NULL, &fence, INT64_MAX);
   oa_reader_remove_batch(second, batch);
}

#define TEST(function) cmocka_unit_test_teardown(function, finish)

int
main(void)
{
   const struct CMUnitTest tests[] = {
      TEST(readers_share_one_stream_and_the_last_closes_it),
      TEST(another_set_is_busy_until_the_first_is_released),
      TEST(an_exclusive_reader_shares_with_nobody),
      TEST(a_refusal_is_passed_on_and_not_remembered),
      TEST(a_set_changes_only_after_the_batches_that_count_on_it),
      TEST(a_stream_that_may_have_overflowed_is_not_read_under_a_batch),
      TEST(a_long_interval_is_summed_from_the_reports_once_they_are_read),
      TEST(one_reader_cannot_drop_what_another_needs),
      TEST(an_interval_outlasts_its_stream),
      TEST(an_interval_that_ran_under_a_later_set_is_lost),
      TEST(a_silent_stream_loses_one_interval_and_is_opened_again),
      TEST(a_reset_reopens_the_stream_once),
      TEST(a_gen12_stream_serves_one_context_and_is_never_read),
      TEST(the_filter_passes_on_when_its_context_goes),
   };
   return cmocka_run_group_tests(tests, NULL, NULL);
}
