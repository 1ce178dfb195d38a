/* SPDX-License-Identifier: MIT */

#include "i915/stream.h"
#include "common/clock.h"
#include "common/lock.h"
#include "common/log.h"
#include "i915/configs.h"
#include "i915/oa_buffer.h"
#include "i915/queue.h"
#include "i915/root.h"
#include "i915/scheduler.h"
#include "i915/stream_properties.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#define SETTLE_NS         (500 * NS_PER_US)
#define GUC_ID_TIMEOUT_NS (500 * NS_PER_MS)

struct stream stream;

/* Returns true if a forked child still has the i915 perf stream that this
 * process has closed. The stream's descriptor is the read end of a pipe, and
 * poll() reports an error on the write end once every copy of the read end, in
 * any process, has been closed.
 */
bool
stream_is_kept_by_child(void)
{
   struct pollfd writing_end = {.fd = oa_buffer.signal_fd};

   if (stream.inherited && poll(&writing_end, 1, 0) == 1) {
      close(oa_buffer.signal_fd);
      stream.inherited = false;
   }
   return stream.inherited;
}

void
stream_forget(void)
{
   if (counters.configured)
      close(oa_buffer.poll_fd);
   if (counters.configured || stream.inherited)
      close(oa_buffer.signal_fd);
}

static int
check_right_to_open(const struct properties *properties,
                    const struct context *context)
{
   if (properties->has_context && !context)
      return -ENOENT;
   if (properties->hold_preemption && !context)
      return -EINVAL;

   /* A perf stream, which gives access to the GPU's counters, needs a privilege
    * unless it can reveal only the work of the caller's own context. That is
    * possible on two generations. Haswell can stop its counters while other
    * contexts run. Gen12 has separate counters for one context (OAR), but its
    * periodic records cover the whole GPU, so an unprivileged stream must not
    * ask for those (sample_oa).
    */
   bool oar_only =
      sim.device->verx10 >= 120 && context && !properties->sample_oa;
   bool per_context = oar_only || (sim.device->verx10 == 75 && context);
   bool privileged =
      !per_context || properties->hold_preemption || properties->has_sseu;
   if (privileged && !perf_is_permitted())
      return -EACCES;
   if (!properties->sample_oa && !oar_only)
      return -EINVAL;
   if (stream.exists || stream_is_kept_by_child() || options.oa_held ||
       !root_lock(LOCK_STREAM, false))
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
   struct request *request = request_create(
      JOB_CONFIG, context, context ? context_render_slot(context) : NULL);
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

/* Queues `request`, the GPU job that loads a counter configuration. If the i915
 * perf stream is for one context, the job runs after the batches already queued
 * on that context's first render engine. Otherwise it runs in the kernel's own
 * context, after any earlier such job.
 */
static void
submit_config(struct request *request)
{
   request_append(request, stream.context
                              ? &context_render_slot(stream.context)->last
                              : &stream.last_config);
   scheduler_submit(request);
}

/* Returns true if the kernel must rewrite the saved state of every context when
 * an i915 perf stream opens or closes. That is so from Gen8 to Gen11, where
 * part of the counter configuration is saved with each context.
 */
static bool
rewrites_contexts(void)
{
   return sim.device->verx10 >= 80 && sim.device->verx10 < 120;
}

static void
log_stream(const char *event, uint64_t charged_ns)
{
   if (log_begin(event, gpu.now_ns)) {
      log_number("id", stream.config_id);
      log_text("uuid", stream.uuid);
      log_number("ctx", counters.filter ? counters.filter->serial : 0);
      log_number("period_ns", oa_period_ns());
      log_flag("samples", stream.samples);
      log_flag("hold", stream.holds_preemption);
      log_number("subslices", sim.active_subslices);
      log_number("poll_period_ns", oa_buffer.poll_period_ns);
      log_number("charged_ns", charged_ns);
      log_number("monotonic_ns", monotonic_ns());
      log_end();
   }
}

static uint64_t
rewrite_context_images(void)
{
   uint64_t cost_ns =
      rewrites_contexts() ? kernel.context_count * options.context_cost_ns : 0;
   sim_sleep(cost_ns);
   scheduler_catch_up();
   return cost_ns;
}

/* Restarts the counter hardware as the kernel does: it turns the hardware off,
 * clears the 16 MiB buffer of counter records, which takes time, and turns the
 * hardware on again.
 */
static void
start_unit(void)
{
   counters.enabled = false;
   stream.starting = true;
   sim_sleep(options.enable_cost_ns);
   scheduler_catch_up();
   stream.starting = false;
   pthread_cond_broadcast(&sim.progress);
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
   if (!stream.samples) {
      log_stream("stream_enable", 0);
      return;
   }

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

/* Sets up an i915 perf stream, the descriptor that turns the GPU's counters on,
 * once its properties have been validated. `request` is the GPU job that loads
 * the stream's counter configuration, which takes SETTLE_NS. This function
 * submits that job and waits for it. On Gen8 to Gen11 the job runs after all
 * queued batches. On other GPUs it runs after those of the context that the
 * stream measures.
 */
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
   if (rewrites_contexts())
      queue_await_all(request);
   submit_config(request);
   fence_wait(loaded, NEVER);
   fence_unref(loaded);
   scheduler_catch_up();

   counters.configured = true;
   stream.opened_monotonic_ns = monotonic_ns();
   oa.report_B = properties->report_B;
   oa.capacity = OA_BUFFER_B / oa.report_B;
   oa.buffer = sim_alloc(OA_BUFFER_B);
   oa.landing_ns = sim_alloc(oa.capacity * sizeof(*oa.landing_ns));
   oa.period_ticks = properties->period_ticks;
   counters.periodic = oa.period_ticks != 0;
   stream.samples = properties->sample_oa;
   stream.holds_preemption = properties->hold_preemption;
   sim.active_subslices = properties->subslices;
   sim.active_eus = properties->eus;
   if (sim.device->verx10 >= 120 && counters.filter && !stream.context->banned)
      counters_start_oar(oa.start_at_zero);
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
   counters.configured = counters.oar_enabled = false;
   sim.active_subslices = sim.subslices;
   sim.active_eus = sim.eus;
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
   stream.inherited = true;
   root_unlock(LOCK_STREAM);
}

/* Creates the stream's descriptor. It is the read end of a pipe, so that the
 * real poll() and epoll work on it without being intercepted.
 */
static int
create_fd(uint32_t flags)
{
   int ends[2];
   if (option_take(&options.emfile_opens) ||
       pipe2(ends,
             O_CLOEXEC | (flags & I915_PERF_FLAG_FD_NONBLOCK ? O_NONBLOCK : 0)))
      return -EMFILE;

   int fd =
      fcntl(ends[0],
            flags & I915_PERF_FLAG_FD_CLOEXEC ? F_DUPFD_CLOEXEC : F_DUPFD, 0);
   oa_buffer.poll_fd = ends[0];
   oa_buffer.signal_fd = ends[1];
   if (fd >= 0)
      return fd;

   close(ends[0]);
   close(ends[1]);
   return -EMFILE;
}

/* Checks that an i915 perf stream can be opened to measure `context`, which is
 * NULL for the whole GPU. Returns 0 or a negative errno.
 *
 * On a GPU that is scheduled by its GuC firmware, the real kernel finds out the
 * context's hardware id by running a small job on that context, and gives up
 * with ETIME after half a second. That job runs after the context's queued
 * batches, so this function imitates it by waiting that long for those batches.
 */
static int
pin_context(struct context *context)
{
   const struct slot *slot = context ? context_render_slot(context) : NULL;
   if (context && !slot)
      return -ENODEV;
   if (!context || !(sim.device->flags & DEVICE_GUC))
      return 0;

   struct fence *last = fence_ref(slot->last);
   stream.exists = true;
   fence_wait(last, clock_to_monotonic_ns(clock_now_ns() + GUC_ID_TIMEOUT_NS));
   scheduler_catch_up();
   stream.exists = false;

   int result = fence_is_signalled(last) ? 0 : -ETIME;
   fence_unref(last);
   if (result)
      violation("open-timeout",
                "the stream was opened for busy context %u, so the kernel "
                "timed out and freed a page that its queued store still writes "
                "to; wait for the context to be idle first",
                context->serial);
   return result;
}

static int
open_permitted(const struct properties *properties, struct context *context,
               uint32_t flags)
{
   other_process_race_open(properties->config_id);
   int result = properties->report_B ? pin_context(context) : -EINVAL;
   if (!result && option_take(&options.fail_stream))
      result = -ENOMEM;
   int fd = result ? result : create_fd(flags);

   struct request *request =
      fd < 0 ? NULL : config_request(properties->config_id, context);
   if (!request) {
      if (fd >= 0) {
         close(fd);
         close(oa_buffer.poll_fd);
         close(oa_buffer.signal_fd);
      }
      root_unlock(LOCK_STREAM);
      return fd < 0 ? fd : -EINVAL;
   }

   start_stream(properties, request);
   if (!(flags & I915_PERF_FLAG_DISABLED))
      enable();
   return file_install(fd, file_create(FILE_STREAM, release_stream));
}

static int
try_open(struct file *file, const struct drm_i915_perf_open_param *args)
{
   struct properties properties;
   if (!sim.device->chipset)
      return -KERNEL_ENOTSUPP;

   int result = properties_read(args, &properties);
   if (result)
      return result;

   struct context *context = properties.has_context
                                ? context_get(file, properties.context_handle)
                                : NULL;
   result = check_right_to_open(&properties, context);
   if (result)
      return result;

   /* Take a reference, because opening the stream can wait with the lock
    * released, and another thread could destroy the context meanwhile.
    */
   if (context)
      context->refs++;
   result = open_permitted(&properties, context, args->flags);
   context_unref(context);
   return result;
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

   /* The kernel does nothing if the requested config is the one that it loaded
    * last.
    */
   if (id == previous_id && !strcmp(previous_uuid, stream.uuid))
      request_free(request);
   else
      submit_config(request);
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
   while (stream.starting)
      sim_wait(&sim.progress, NEVER);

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
   if (!stream.enabled || !stream.samples || (blocking && !oa.period_ticks))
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
      /* A blocking read found counter records, but filtered them all out as
       * other contexts'. They stay in the buffer, so the next wait would return
       * at once. Sleep for one poll period to avoid spinning.
       */
      if (blocking && result == -EAGAIN)
         sim_sleep(howmany(oa_buffer.poll_period_ns, sim.clock_base.speed));
   } while (blocking && result == -EAGAIN);

   scheduler_wake();
   return result;
}
