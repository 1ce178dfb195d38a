/* SPDX-License-Identifier: MIT */

/* One unit for each GPU, and what it offers to this process. */

#include "oa_unit.h"

#include <stdlib.h>
#include <unistd.h>

#include "util/log.h"
#include "util/os_file.h"
#include "util/u_atomic.h"

static simple_mtx_t registry_lock = SIMPLE_MTX_INITIALIZER;
static struct list_head registry = {&registry, &registry};

static bool
kernel_holds_a_set(const struct oa_unit *unit)
{
   const struct oa_platform *platform = unit->device.platform;

   for (unsigned i = 0; i < platform->set_count; i++) {
      if (oa_kernel_config_id(&unit->kernel, oa_string(platform->sets[i].guid)))
         return true;
   }
   return false;
}

static enum oa_status
why_sets_are_hidden(const struct oa_unit *unit)
{
   if (unit->device.platform->set_count == 0)
      return OA_STATUS_EXACT;
   if (!unit->device.format)
      return OA_STATUS_REFUSED;

   /* One usable set shows them all, so that ids do not depend on which. */
   const enum oa_status privilege = oa_kernel_privilege(&unit->kernel);
   if (privilege == OA_STATUS_DENIED &&
       oa_device_counts_one_context(&unit->device) && kernel_holds_a_set(unit))
      return OA_STATUS_EXACT;
   return privilege;
}

static struct oa_unit *
create_unit(const struct oa_kernel *kernel,
            const struct intel_device_info *info)
{
   struct oa_unit *unit = calloc(1, sizeof(*unit));
   if (!unit)
      return NULL;

   unit->kernel = *kernel;
   oa_kernel_describe(kernel, info, &unit->device);
   unit->hidden = why_sets_are_hidden(unit);
   unit->catalog =
      oa_catalog_create(&unit->device, unit->hidden == OA_STATUS_EXACT);

   /* The unit can outlast the screen that made it. */
   unit->kernel.drm_fd = unit->catalog ? os_dupfd_cloexec(kernel->drm_fd) : -1;
   if (unit->kernel.drm_fd < 0) {
      free(unit->catalog);
      free(unit);
      return NULL;
   }

   simple_mtx_init(&unit->switch_lock, mtx_plain);
   simple_mtx_init(&unit->lock, mtx_plain);
   list_inithead(&unit->queues);
   unit->stream.fd = -1;
   list_addtail(&unit->link, &registry);
   return unit;
}

struct oa_unit *
oa_unit_get(int drm_fd, const struct intel_device_info *info)
{
   struct oa_kernel kernel;
   oa_kernel_init(&kernel, drm_fd);

   simple_mtx_lock(&registry_lock);
   struct oa_unit *found = NULL;
   list_for_each_entry(struct oa_unit, unit, &registry, link) {
      if (kernel.card >= 0 && unit->kernel.card == kernel.card)
         found = unit;
   }
   if (!found)
      found = create_unit(&kernel, info);
   if (found)
      found->references++;
   simple_mtx_unlock(&registry_lock);
   return found;
}

void
oa_unit_put(struct oa_unit *unit)
{
   simple_mtx_lock(&registry_lock);
   if (--unit->references == 0) {
      list_del(&unit->link);
      oa_stream_close(&unit->stream);
      oa_lookback_finish(&unit->lookback);
      close(unit->kernel.drm_fd);
      simple_mtx_destroy(&unit->lock);
      simple_mtx_destroy(&unit->switch_lock);
      free(unit->catalog);
      free(unit);
   }
   simple_mtx_unlock(&registry_lock);
}

void
oa_unit_explain(struct oa_unit *unit, enum oa_status status)
{
   const uint32_t bit = BITFIELD_BIT(status);

   if (status != OA_STATUS_EXACT &&
       !(__atomic_fetch_or(&unit->explained, bit, __ATOMIC_RELAXED) & bit))
      mesa_log(MESA_LOG_WARN, "crocus-perf", "%s",
               oa_status_explanation(status));
}
