/* SPDX-License-Identifier: MIT */

#include "i915/configs.h"
#include "common/log.h"
#include "gpu/gpu.h"
#include "i915/root.h"

#include <ctype.h>
#include <dirent.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST_ID    2
#define CONFIG_FILE "/configs/%" PRIu64
#define METRICS_DIR CARD_DIR "/metrics/%.36s"
/* The most register values that a program may upload in one list of a counter
 * configuration. The real kernel has no explicit limit, but fails with ENOMEM
 * when a list is too large to allocate.
 */
#define MAX_REGISTERS (1u << 19)

bool
perf_is_permitted(void)
{
   return perfmon_capable() || !root_read_number(SYSCTL_PARANOID, 1);
}

struct config *
config_load(uint64_t id)
{
   char path[PATH_MAX];
   FILE *file = root_open(root_path(path, CONFIG_FILE, id), "re");
   if (!file)
      return NULL;

   struct stat status;
   struct config *config = NULL;
   if (fstat(fileno(file), &status) == 0)
      config = sim_alloc(status.st_size);
   if (!config || fread(config, status.st_size, 1, file) != 1)
      sim_die("cannot read %s, a stored OA config; if CROCUS_SIM_ROOT is set, "
              "point it at a new folder",
              path);

   root_close(file);
   return config;
}

void
config_lists(const struct config *config, struct register_list lists[LISTS])
{
   const uint32_t *pairs = config->pairs;
   for (unsigned i = 0; i < LISTS; i++) {
      lists[i] = (struct register_list){pairs, config->counts[i]};
      pairs += 2 * config->counts[i];
   }
}

/* Returns the id of the counter configuration with this uuid, or 0 if there is
 * none.
 */
static uint64_t
id_of_uuid(const char *uuid)
{
   char name[PATH_MAX];
   snprintf(name, sizeof(name), METRICS_DIR "/id", uuid);
   return root_read_number(name, 0);
}

static bool
id_is_taken(uint64_t id)
{
   char path[PATH_MAX];
   return access(root_path(path, CONFIG_FILE, id), F_OK) == 0;
}

static void
log_config(const struct config *config, uint64_t id, bool by_other_process)
{
   static const char *const keys[LISTS] = {"mux", "boolean", "flex"};
   struct register_list lists[LISTS];
   struct wiring wiring;

   if (!log_begin("config_add", gpu.now_ns))
      return;

   config_lists(config, lists);
   wiring_from_lists(&wiring, config->uuid, lists);
   log_number("id", id);
   log_text("uuid", wiring.uuid);
   log_text("set", wiring.name);
   log_flag("rival", by_other_process);
   for (unsigned l = 0; l < LISTS; l++) {
      log_json(",\"%s\":[", keys[l]);
      for (uint32_t i = 0; i < lists[l].count; i++)
         log_json("%s[%u,%u]", i ? "," : "", lists[l].pairs[2 * i],
                  lists[l].pairs[2 * i + 1]);
      log_json("]");
   }
   log_end();
}

/* Returns the register value as the kernel stores it in a counter
 * configuration. Two registers each have a bit that the kernel manages itself,
 * such as for a hardware workaround. In these registers, a write changes bit n
 * only if bit n + 16 of the value is set. The kernel clears both bits, so that
 * the configuration cannot change the bit that the kernel manages. See
 * mask_reg_value() in i915_perf.c.
 */
static uint32_t
without_workaround_bit(uint32_t address, uint32_t value)
{
   const uint32_t bit = address == 0xe180   ? BIT(13)
                        : address == 0x20cc ? BIT(0)
                                            : 0;
   return value & ~(bit << 16 | bit);
}

/* Stores a counter configuration under the lowest free id that is at least
 * `id`. Returns that id, or -EADDRINUSE if one with this uuid exists.
 * by_other_process only changes what the simulator's log says about who added
 * it.
 */
static int
store(const char *uuid, const struct register_list lists[LISTS], uint64_t id,
      bool by_other_process)
{
   size_t size_B = sizeof(struct config);
   for (unsigned l = 0; l < LISTS; l++)
      size_B += lists[l].count * 2 * sizeof(uint32_t);

   struct config *config = sim_alloc(size_B);
   uint32_t *pair = config->pairs;
   memcpy(config->uuid, uuid, UUID_LENGTH);
   for (unsigned l = 0; l < LISTS; l++) {
      config->counts[l] = lists[l].count;
      for (uint32_t i = 0; i < lists[l].count; i++, pair += 2) {
         pair[0] = lists[l].pairs[2 * i];
         pair[1] = without_workaround_bit(pair[0], lists[l].pairs[2 * i + 1]);
      }
   }

   root_lock(LOCK_CONFIGS, true);
   bool exists = id_of_uuid(uuid);
   if (!exists) {
      while (id_is_taken(id))
         id++;

      char name[PATH_MAX];
      snprintf(name, sizeof(name), CONFIG_FILE, id);
      root_write(name, config, size_B);
      snprintf(name, sizeof(name), METRICS_DIR "/id", uuid);
      root_write_number(name, id);
      log_config(config, id, by_other_process);
   }
   root_unlock(LOCK_CONFIGS);

   free(config);
   return exists ? -EADDRINUSE : (int)id;
}

static int
erase(uint64_t id, bool by_other_process)
{
   root_lock(LOCK_CONFIGS, true);
   struct config *config = config_load(id);
   if (config) {
      char path[PATH_MAX], uuid[UUID_LENGTH + 1] = "";
      memcpy(uuid, config->uuid, UUID_LENGTH);
      unlink(root_path(path, METRICS_DIR "/id", uuid));
      rmdir(root_path(path, METRICS_DIR, uuid));
      unlink(root_path(path, CONFIG_FILE, id));

      if (log_begin("config_remove", gpu.now_ns)) {
         log_number("id", id);
         log_text("uuid", uuid);
         log_flag("rival", by_other_process);
         log_end();
      }
   }
   root_unlock(LOCK_CONFIGS);

   int result = config ? 0 : -ENOENT;
   free(config);
   return result;
}

static bool
uuid_is_valid(const char *uuid)
{
   for (unsigned i = 0; i < UUID_LENGTH; i++) {
      bool dash = i == 8 || i == 13 || i == 18 || i == 23;
      if (dash ? uuid[i] != '-' : !isxdigit((unsigned char)uuid[i]))
         return false;
   }
   return true;
}

/* Returns true if the kernel accepts the register address in a counter
 * configuration. `list` says which of the configuration's three register lists
 * it is in, as each allows different addresses. The ranges are those of the
 * *_is_valid_*_addr() functions in i915_perf.c.
 */
static bool
address_is_valid(unsigned list, uint32_t address)
{
   enum {
      HSW = 1 << 0,
      CHV = 1 << 1,
      BDW_GEN9 = 1 << 2,
      GEN11 = 1 << 3,
      GEN12 = 1 << 4,
      BEFORE_GEN12 = GEN12 - 1,
   };
   static const struct {
      unsigned list;
      uint32_t first, last;
      unsigned families;
   } ranges[] = {
      {LIST_BOOLEAN, 0x2710, 0x272c, BEFORE_GEN12},
      {LIST_BOOLEAN, 0x2740, 0x275c, BEFORE_GEN12},
      {LIST_BOOLEAN, 0x2770, 0x27ac, BEFORE_GEN12},
      {LIST_BOOLEAN, 0x2b2c, 0x2b2c, GEN12},
      {LIST_BOOLEAN, 0xd900, 0xd97c, GEN12},
      {LIST_BOOLEAN, 0xdc00, 0xdc44, GEN12},
      {LIST_MUX, 0x91b8, 0x91cc, BEFORE_GEN12},
      {LIST_MUX, 0x9800, 0x9888, BEFORE_GEN12},
      {LIST_MUX, 0xe180, 0xe180, BEFORE_GEN12},
      {LIST_MUX, 0x9e80, 0x9ea4, HSW},
      {LIST_MUX, 0x9ec0, 0x9ec0, HSW},
      {LIST_MUX, 0x25100, 0x2ff90, HSW},
      {LIST_MUX, 0x182300, 0x1823a4, CHV},
      {LIST_MUX, 0xd00, 0xd2c, BDW_GEN9 | GEN11},
      {LIST_MUX, 0x20cc, 0x20cc, BDW_GEN9 | GEN11 | GEN12},
      {LIST_MUX, 0x91c8, 0x91dc, GEN11},
      {LIST_MUX, 0xd00, 0xd04, GEN12},
      {LIST_MUX, 0xd0c, 0xd2c, GEN12},
      {LIST_MUX, 0x9840, 0x9840, GEN12},
      {LIST_MUX, 0x9884, 0x9888, GEN12},
   };
   unsigned verx10 = sim.device->verx10;

   if (list == LIST_FLEX)
      return verx10 >= 80 && wiring_flex_index(address) >= 0;

   unsigned family = BDW_GEN9;
   if (verx10 >= 110)
      family = verx10 == 110 ? GEN11 : GEN12;
   else if (verx10 == 75)
      family = HSW;
   else if (!strcmp(sim.device->chipset, "CHV"))
      family = CHV;

   for (unsigned i = 0; i < COUNT_OF(ranges); i++) {
      if (ranges[i].list == list && (ranges[i].families & family) &&
          address >= ranges[i].first && address <= ranges[i].last)
         return true;
   }
   return false;
}

int
config_add(struct file *file, void *data)
{
   const struct drm_i915_perf_oa_config *args = data;
   const struct register_list lists[LISTS] = {
      [LIST_MUX] = {user_pointer(args->mux_regs_ptr), args->n_mux_regs},
      [LIST_BOOLEAN] = {user_pointer(args->boolean_regs_ptr),
                        args->n_boolean_regs},
      [LIST_FLEX] = {user_pointer(args->flex_regs_ptr), args->n_flex_regs},
   };

   if (!sim.device->chipset)
      return -KERNEL_ENOTSUPP;
   if (!perf_is_permitted())
      return -EACCES;

   bool empty = true;
   for (unsigned l = 0; l < LISTS; l++)
      empty &= !lists[l].pairs || !lists[l].count;
   if (empty || !uuid_is_valid(args->uuid))
      return -EINVAL;

   for (unsigned l = 0; l < LISTS; l++) {
      if (lists[l].count > MAX_REGISTERS)
         return -ENOMEM;
      if (!user_memory_ok((uintptr_t)lists[l].pairs, lists[l].count * 8))
         return -EFAULT;
      for (uint32_t i = 0; i < lists[l].count; i++) {
         if (!address_is_valid(l, lists[l].pairs[2 * i]))
            return -EINVAL;
      }
   }

   if (option_take(&options.race_add))
      store(args->uuid, lists, FIRST_ID, true);
   return store(args->uuid, lists, FIRST_ID, false);
}

int
config_remove(struct file *file, void *data)
{
   if (!sim.device->chipset)
      return -KERNEL_ENOTSUPP;
   return perf_is_permitted() ? erase(*(const uint64_t *)data, false) : -EACCES;
}

/* Returns the address of the data that follows the query struct. The kernel
 * puts it at sizeof(*query), and not at the struct's `data` member: padding
 * makes the two differ by four bytes.
 */
static void *
query_payload(struct drm_i915_query_perf_config *query)
{
   return query + 1;
}

static int
query_list(struct drm_i915_query_item *item)
{
   struct drm_i915_query_perf_config *query = user_pointer(item->data_ptr);
   uint64_t *ids = NULL, count = 0;
   char path[PATH_MAX];

   DIR *dir = opendir(root_path(path, "/configs"));
   /* The list of counter configurations always starts with id 1. The real
    * kernel reserves that id for a built-in test configuration, and lists it
    * even though it has no such configuration.
    */
   uint64_t id = 1;
   for (const struct dirent *entry; id;) {
      ids = sim_append(ids, count, sizeof(*ids));
      ids[count++] = id;

      for (id = 0; !id && dir && (entry = readdir(dir));)
         id = strtoull(entry->d_name, NULL, 10);
   }
   if (dir)
      closedir(dir);

   int result = sizeof(*query) + count * sizeof(*ids);
   if (item->length && item->length < result) {
      result = -EINVAL;
   } else if (item->length) {
      query->config = count;
      memcpy(query_payload(query), ids, count * sizeof(*ids));
   }
   free(ids);
   return result;
}

static int
copy_list_out(const struct register_list *list, uint32_t *count,
              uint64_t pointer)
{
   if (*count && *count < list->count)
      return -EINVAL;
   if (*count && !user_memory_ok(pointer, list->count * 8))
      return -EFAULT;
   if (*count && list->count)
      memcpy(user_pointer(pointer), list->pairs, list->count * 8);

   *count = list->count;
   return 0;
}

static int
query_data(struct drm_i915_query_item *item)
{
   struct drm_i915_query_perf_config *query = user_pointer(item->data_ptr);
   const int size_B = sizeof(*query) + sizeof(struct drm_i915_perf_oa_config);
   bool by_uuid = item->flags == DRM_I915_QUERY_PERF_CONFIG_DATA_FOR_UUID;

   if (item->length == 0)
      return size_B;
   if (item->length < size_B || query->flags)
      return -EINVAL;
   if (by_uuid && !uuid_is_valid(query->uuid))
      return -ENOENT;

   struct config *config =
      config_load(by_uuid ? id_of_uuid(query->uuid) : query->config);
   if (!config)
      return -ENOENT;

   struct drm_i915_perf_oa_config out;
   struct register_list lists[LISTS];
   memcpy(&out, query_payload(query), sizeof(out));
   config_lists(config, lists);

   int result = copy_list_out(&lists[LIST_BOOLEAN], &out.n_boolean_regs,
                              out.boolean_regs_ptr);
   if (!result)
      result =
         copy_list_out(&lists[LIST_FLEX], &out.n_flex_regs, out.flex_regs_ptr);
   if (!result)
      result =
         copy_list_out(&lists[LIST_MUX], &out.n_mux_regs, out.mux_regs_ptr);
   if (!result) {
      memcpy(out.uuid, config->uuid, UUID_LENGTH);
      memcpy(query_payload(query), &out, sizeof(out));
   }
   free(config);
   return result ? result : size_B;
}

int
config_query(struct drm_i915_query_item *item)
{
   sim.tally.perf_ioctls++;
   if (item->flags < DRM_I915_QUERY_PERF_CONFIG_LIST ||
       item->flags > DRM_I915_QUERY_PERF_CONFIG_DATA_FOR_ID)
      return -EINVAL;
   if (!sim.device->chipset)
      return -ENODEV;
   return item->flags == DRM_I915_QUERY_PERF_CONFIG_LIST ? query_list(item)
                                                         : query_data(item);
}

/* Stores a valid counter configuration that matches none of Intel's, as if
 * another process had added it. Tests use it to put wrong register values under
 * the uuid or the id of a configuration that a driver is about to use, and
 * check that the driver notices.
 */
static void
store_unknown_config(const char *uuid, uint64_t id)
{
   static const uint32_t mux[] = {0x9840, 0x80}, boolean[] = {0x2710, 0x5a};
   const struct register_list lists[LISTS] = {{mux, 1}, {boolean, 1}};
   store(uuid, lists, id, true);
}

static void
reuse_id(uint64_t id)
{
   char uuid[UUID_LENGTH + 1];
   snprintf(uuid, sizeof(uuid), "ffffffff-0000-0000-0000-0000%08x",
            (uint32_t)id);
   if (erase(id, true) == 0)
      store_unknown_config(uuid, id);
}

void
other_process_add_set(const struct known_set *set)
{
   const struct register_list lists[LISTS] = {known_set_mux(set), set->boolean,
                                              set->flex};
   store(set->uuid, lists, FIRST_ID, true);
}

void
other_process_remove_set(const struct known_set *set)
{
   erase(id_of_uuid(set->uuid), true);
}

void
other_process_reuse_id(const struct known_set *set)
{
   reuse_id(id_of_uuid(set->uuid));
}

void
other_process_replace_set(const struct known_set *set)
{
   other_process_remove_set(set);
   store_unknown_config(set->uuid, FIRST_ID);
}

void
other_process_race_open(uint64_t id)
{
   if (options.race_open == RACE_REMOVE)
      erase(id, true);
   else if (options.race_open == RACE_REUSE)
      reuse_id(id);
   options.race_open = RACE_NONE;
}
