/* SPDX-License-Identifier: MIT */

#include "i915/stream.h"
#include "common/clock.h"
#include "common/lock.h"
#include "common/log.h"
#include "i915/configs.h"
#include "i915/oa_buffer.h"
#include "i915/root.h"
#include "i915/scheduler.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define SETTLE_NS        (500 * NS_PER_US)
#define SHORTEST_POLL_NS (100 * NS_PER_US)
#define DEFAULT_POLL_NS  (5 * NS_PER_MS)
#define LARGEST_EXPONENT 31
#define MOST_PROPERTIES  8

struct stream stream;

struct properties {
   bool has_context, sample_oa, hold_preemption, has_sseu;
   uint64_t context_handle, config_id, report_B, period_ns, poll_period_ns;
};

/* 0 for a format that the device lacks. */
static unsigned
report_size_B(uint64_t format)
{
   static const unsigned sizes_B[] = {0,   64, 128, 128, 64, 256,
                                      128, 64, 64,  128, 256};
   bool gen8 = sim.device->verx10 >= 80;

   if (format >= COUNT_OF(sizes_B) ||
       (gen8 ? format < I915_OA_FORMAT_C4_B8 : format > I915_OA_FORMAT_C4_B8))
      return 0;
   return sizes_B[format];
}

static int
check_sseu(uint64_t pointer)
{
   const struct drm_i915_gem_context_param_sseu *sseu = user_pointer(pointer);
   if (!user_memory_ok(pointer, sizeof(*sseu)))
      return -EFAULT;

   const struct device *device = sim.device;
   bool valid = sseu->engine.engine_class == I915_ENGINE_CLASS_RENDER &&
                sseu->engine.engine_instance == 0 && sseu->slice_mask &&
                sseu->slice_mask < BIT(device->slices) && sseu->subslice_mask &&
                sseu->subslice_mask < BIT(device->subslices_per_slice) &&
                sseu->min_eus_per_subslice &&
                sseu->min_eus_per_subslice <= sseu->max_eus_per_subslice &&
                sseu->max_eus_per_subslice <= device->eus_per_subslice;
   return valid ? 0 : -EINVAL;
}

static int
read_property(uint64_t id, uint64_t value, struct properties *properties)
{
   /* Properties 6, 7 and 8 came with revisions 3, 4 and 5. */
   if (id >= DRM_I915_PERF_PROP_HOLD_PREEMPTION && id - 3 > options.revision)
      return -EINVAL;

   switch (id) {
   case DRM_I915_PERF_PROP_CTX_HANDLE:
      properties->has_context = true;
      properties->context_handle = (uint32_t)value;
      return 0;
   case DRM_I915_PERF_PROP_SAMPLE_OA:
      properties->sample_oa |= value != 0;
      return 0;
   case DRM_I915_PERF_PROP_OA_METRICS_SET:
      properties->config_id = value;
      return value ? 0 : -EINVAL;
   case DRM_I915_PERF_PROP_OA_FORMAT:
      properties->report_B = report_size_B(value);
      return properties->report_B ? 0 : -EINVAL;
   case DRM_I915_PERF_PROP_OA_EXPONENT:
      if (value > LARGEST_EXPONENT)
         return -EINVAL;
      properties->period_ns = BIT(value + 1) * NS_PER_TICK;
      return perfmon_capable() || NS_PER_S / properties->period_ns <=
                                     root_read_number(SYSCTL_MAX_RATE, 0)
                ? 0
                : -EACCES;
   case DRM_I915_PERF_PROP_HOLD_PREEMPTION:
      properties->hold_preemption = value;
      return 0;
   case DRM_I915_PERF_PROP_GLOBAL_SSEU:
      properties->has_sseu = true;
      return check_sseu(value);
   case DRM_I915_PERF_PROP_POLL_OA_PERIOD:
      /* Longer than any run, and short enough to add to a time. */
      properties->poll_period_ns = MIN(value, BIT(62));
      return value < SHORTEST_POLL_NS ? -EINVAL : 0;
   default:
      return -EINVAL;
   }
}

static int
read_properties(const struct drm_i915_perf_open_param *args,
                struct properties *properties)
{
   const uint64_t *pairs = user_pointer(args->properties_ptr);

   if ((args->flags & ~(I915_PERF_FLAG_FD_CLOEXEC | I915_PERF_FLAG_FD_NONBLOCK |
                        I915_PERF_FLAG_DISABLED)) ||
       !args->num_properties || args->num_properties > MOST_PROPERTIES)
      return -EINVAL;
   if (!user_memory_ok(args->properties_ptr,
                       args->num_properties * 2 * sizeof(*pairs)))
      return -EFAULT;

   for (uint32_t i = 0; i < args->num_properties; i++) {
      int result = read_property(pairs[2 * i], pairs[2 * i + 1], properties);
      if (result)
         return result;
   }
   return 0;
}

static int
check_right_to_open(const struct properties *properties,
                    const struct context *context)
{
   if (properties->has_context && !context)
      return -ENOENT;
   if (properties->hold_preemption && !context)
      return -EINVAL;

   bool privileged = sim.device->verx10 != 75 || !context ||
                     properties->hold_preemption || properties->has_sseu;
   if (privileged && !perf_is_permitted())
      return -EACCES;
   if (!properties->sample_oa)
      return -EINVAL;
   if (stream.exists || options.oa_held || !root_lock(LOCK_STREAM, false))
      return -EBUSY;
   return 0;
}

static struct request *
config_request(uint64_t id, struct context *context)
{
   struct config *config = config_load(id);
   if (!config)
      return NULL;

   struct register_list lists[LISTS];
   struct request *request = request_create(JOB_CONFIG, context);
   struct job *job = &request->job;
   job->duration_ns = SETTLE_NS;
   job->wiring = sim_alloc(sizeof(*job->wiring));
   config_lists(config, lists);
   wiring_from_lists(job->wiring, config->uuid, lists);
   free(config);

   stream.config_id = id;
   memcpy(stream.uuid, job->wiring->uuid, UUID_LENGTH);
   return request;
}

static void
log_stream(const char *event, uint64_t charged_ns)
{
   if (log_begin(event, gpu.now_ns)) {
      log_number("id", stream.config_id);
      log_text("uuid", stream.uuid);
      log_number("ctx", counters.filter ? counters.filter->serial : 0);
      log_number("period_ns", oa.period_ns);
      log_number("poll_period_ns", oa_buffer.poll_period_ns);
      log_number("charged_ns", charged_ns);
      log_number("monotonic_ns", monotonic_ns());
      log_end();
   }
}

static uint64_t
rewrite_context_images(void)
{
   uint64_t cost_ns = sim.device->verx10 >= 80
                         ? kernel.context_count * options.context_cost_ns
                         : 0;
   sim_sleep(cost_ns);
   scheduler_catch_up();
   return cost_ns;
}

/* The kernel clears the 16 MiB with the unit off, and then turns it on. */
static void
start_unit(void)
{
   counters.enabled = false;
   sim_sleep(options.enable_cost_ns);
   scheduler_catch_up();
   if (!stream.enabled)
      return;

   counters.enabled = true;
   counters.stopped_by_reset = false;
   oa.restarts++;
   oa_buffer_restart();
   scheduler_wake();
}

static void
enable(void)
{
   if (stream.enabled)
      return;

   stream.enabled = true;
   oa_buffer_set_pollin(false);
   start_unit();
   if (stream.enabled)
      oa_buffer.next_tick_ns = gpu.now_ns + oa_buffer.poll_period_ns;
   sim.tally.charged_enable_ns += options.enable_cost_ns;
   log_stream("stream_enable", options.enable_cost_ns);
}

static void
disable(void)
{
   scheduler_catch_up();
   if (stream.enabled)
      log_stream("stream_disable", 0);
   stream.enabled = counters.enabled = counters.stopped_by_reset = false;
   oa_buffer.next_tick_ns = NEVER;
}

uint64_t
stream_open_ns(void)
{
   return counters.configured ? monotonic_ns() - stream.opened_monotonic_ns : 0;
}

static void
start_stream(const struct properties *properties, struct request *request)
{
   stream.exists = true;
   stream.context = request->context;
   if (stream.context)
      stream.context->refs++;
   counters.filter = request->job.context;

   uint64_t charged_ns = rewrite_context_images() + SETTLE_NS;
   struct fence *loaded = fence_ref(request->fence);
   request->job.opens_stream = true;
   scheduler_submit(request, NULL);
   fence_wait(loaded, NEVER);
   fence_unref(loaded);
   scheduler_catch_up();

   counters.configured = true;
   stream.opened_monotonic_ns = monotonic_ns();
   oa.report_B = properties->report_B;
   oa.capacity = OA_BUFFER_B / oa.report_B;
   oa.buffer = sim_alloc(OA_BUFFER_B);
   oa.landing_ns = sim_alloc(oa.capacity * sizeof(*oa.landing_ns));
   oa.period_ns = properties->period_ns;
   oa_buffer.poll_period_ns = properties->poll_period_ns;
   oa_buffer.next_tick_ns = NEVER;
   oa_buffer.pollin = false;

   sim.tally.stream_opens++;
   sim.tally.charged_open_ns += charged_ns;
   log_stream("stream_open", charged_ns);
}

static void
release_stream(struct file *file)
{
   disable();
   sim.tally.closed_streams_open_ns += stream_open_ns();
   counters.configured = false;
   uint64_t charged_ns = rewrite_context_images();
   sim.tally.charged_close_ns += charged_ns;
   log_stream("stream_close", charged_ns);

   context_unref(stream.context);
   stream.context = NULL;
   counters.filter = NULL;
   free(oa.buffer);
   free(oa.landing_ns);
   oa.buffer = NULL;
   oa.landing_ns = NULL;
   close(oa_buffer.poll_fd);
   stream.exists = false;
   root_unlock(LOCK_STREAM);
}

/* The stream is an eventfd, so that the real poll() and epoll work on it. */
static int
create_fd(uint32_t flags)
{
   if (option_take(&options.emfile_opens))
      return -EMFILE;

   int fd =
      eventfd(0, (flags & I915_PERF_FLAG_FD_CLOEXEC ? EFD_CLOEXEC : 0) |
                    (flags & I915_PERF_FLAG_FD_NONBLOCK ? EFD_NONBLOCK : 0));
   oa_buffer.poll_fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
   if (oa_buffer.poll_fd >= 0)
      return fd;

   close(fd);
   return -EMFILE;
}

static int
try_open(struct file *file, const struct drm_i915_perf_open_param *args)
{
   struct properties properties = {.poll_period_ns = DEFAULT_POLL_NS};
   if (!sim.device->chipset)
      return -KERNEL_ENOTSUPP;

   int result = read_properties(args, &properties);
   if (result)
      return result;

   struct context *context = properties.has_context
                                ? context_get(file, properties.context_handle)
                                : NULL;
   result = check_right_to_open(&properties, context);
   if (result)
      return result;

   rival_race_open(properties.config_id);
   int fd = -EINVAL;
   if (properties.report_B && context && context->lacks_render)
      fd = -ENODEV;
   else if (properties.report_B)
      fd = option_take(&options.fail_stream) ? -ENOMEM : create_fd(args->flags);

   struct request *request =
      fd < 0 ? NULL : config_request(properties.config_id, context);
   if (!request) {
      if (fd >= 0) {
         close(fd);
         close(oa_buffer.poll_fd);
      }
      root_unlock(LOCK_STREAM);
      return fd < 0 ? fd : -EINVAL;
   }

   start_stream(&properties, request);
   if (!(args->flags & I915_PERF_FLAG_DISABLED))
      enable();
   return file_install(fd, file_create(FILE_STREAM, release_stream));
}

int
stream_open(struct file *file, void *data)
{
   int result = try_open(file, data);
   if (result < 0 && log_begin("stream_refused", gpu.now_ns)) {
      log_number("errno", -result);
      log_end();
   }
   return result;
}

/* Haswell has one ring. On Gen8 the new config waits only for the stream's own
 * context, and overtakes the rest.
 */
static struct request *
request_that_config_follows(void)
{
   struct request *last = TAILQ_FIRST(&scheduler.queue), *each;
   if (sim.device->verx10 < 80)
      return NULL;

   TAILQ_FOREACH(each, &scheduler.queue, link) {
      if (each->job.kind == JOB_CONFIG ||
          (counters.filter && each->context == stream.context))
         last = each;
   }
   return last;
}

static int
switch_config(uint64_t id)
{
   uint64_t previous_id = stream.config_id;
   char previous_uuid[sizeof(stream.uuid)];
   memcpy(previous_uuid, stream.uuid, sizeof(previous_uuid));

   scheduler_catch_up();
   struct request *request = config_request(id, stream.context);
   if (!request)
      return -EINVAL;

   /* The kernel skips the config that it believes to be loaded. */
   if (id == previous_id && !strcmp(previous_uuid, stream.uuid))
      request_retire(request);
   else
      scheduler_submit(request, request_that_config_follows());
   log_stream("stream_config", 0);
   return (int)previous_id;
}

int
stream_ioctl(unsigned long request, unsigned long argument)
{
   sim.tally.perf_ioctls++;
   if (request != I915_PERF_IOCTL_ENABLE &&
       request != I915_PERF_IOCTL_DISABLE &&
       (request != I915_PERF_IOCTL_CONFIG || options.revision < 2))
      return -EINVAL;

   kernel.stream_ioctl_counts[_IOC_NR(request)]++;
   if (call_is_interrupted(&options.eintr_ioctls))
      return -EINTR;
   if (request == I915_PERF_IOCTL_CONFIG)
      return switch_config(argument);

   if (request == I915_PERF_IOCTL_ENABLE)
      enable();
   else
      disable();
   return 0;
}

static int
wait_for_reports(void)
{
   while (!stream.enabled || !oa_buffer_check_tail(gpu.now_ns)) {
      struct pollfd ready = {.fd = oa_buffer.poll_fd, .events = POLLIN};
      oa_buffer_set_pollin(false);
      scheduler_wake();

      sim_unlock();
      int result = poll(&ready, 1, -1);
      sim_lock();
      if (result < 0)
         return -EINTR;
      scheduler_catch_up();
   }
   return 0;
}

static ssize_t
read_once(void *bytes, size_t size_B)
{
   bool overflowed = oa.overflowed;
   ssize_t result = oa_buffer_read(bytes, size_B);
   if (overflowed && !oa.overflowed)
      start_unit();
   return result;
}

ssize_t
stream_read(void *bytes, size_t size_B)
{
   bool blocking = !(fcntl(oa_buffer.poll_fd, F_GETFL) & O_NONBLOCK);

   sim.tally.stream_reads++;
   if (!stream.enabled || (blocking && !oa.period_ns))
      return -EIO;
   if (call_is_interrupted(&options.eintr_reads))
      return -EINTR;
   if (!user_memory_ok((uintptr_t)bytes, size_B))
      return -EFAULT;

   ssize_t result;
   do {
      scheduler_catch_up();
      result = blocking ? wait_for_reports() : 0;
      if (result == 0)
         result = read_once(bytes, size_B);
      /* The filter dropped every report, and they stay in the buffer, so the
       * next check would succeed at once. Sleep rather than spin.
       */
      if (blocking && result == -EAGAIN)
         sim_sleep(howmany(oa_buffer.poll_period_ns, sim.clock_base.speed));
   } while (blocking && result == -EAGAIN);

   scheduler_wake();
   return result;
}
