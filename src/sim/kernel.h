/* SPDX-License-Identifier: MIT */

/* The kernel: open files, their objects, and the i915 ioctls of Linux 6.1. */

#pragma once

#include "gpu.h"

#include "drm-uapi/i915_drm.h"

#define DRM_MAJOR       226
#define RENDER_MINOR    128
#define KERNEL_ENOTSUPP 524

#define PCI_SLOT        "0000:00:02.0"
#define PCI_DIR         "/sys/devices/pci0000:00/" PCI_SLOT
#define CARD_DIR        PCI_DIR "/drm/card0"
#define SYSCTL_DIR      "/proc/sys/dev/i915"
#define SYSCTL_PARANOID SYSCTL_DIR "/perf_stream_paranoid"
#define SYSCTL_MAX_RATE SYSCTL_DIR "/oa_max_sample_rate"

static inline void *
user_pointer(uint64_t address)
{
   return (void *)(uintptr_t)address;
}

/* Small ids from 1 up, reused as the kernel's are. */
struct handles {
   void **objects;
   uint32_t capacity, first_free;
};

uint32_t handles_add(struct handles *handles, void *object);
void *handles_get(const struct handles *handles, uint64_t id);
void *handles_remove(struct handles *handles, uint32_t id);

struct chunk;

struct bo {
   unsigned refs;
   uint64_t size_B;
   uint8_t *memory;
   struct chunk *chunk; /* NULL for a client's own memory */
   uint64_t file_offset;
   uint64_t address, address_epoch;
   uint64_t last_use, last_write; /* batch serials */
   uint64_t listed_in;            /* the execbuf call that last named it */
   uint32_t tiling, caching;
};

/* A fence is the serial of a batch, as they finish in order. */
struct syncobj {
   bool has_fence;
   uint64_t fence;
};

enum file_kind {
   FILE_DRM,
   FILE_STREAM,
   FILE_DMA_BUF,
   FILE_FENCE
};

struct file {
   enum file_kind kind;
   unsigned refs;

   bool is_render_node; /* FILE_DRM */
   struct handles bos, contexts, syncobjs;
   struct context *default_context;

   struct bo *bo;  /* FILE_DMA_BUF */
   uint64_t fence; /* FILE_FENCE */
};

struct fence_waiter;

struct kernel {
   char root[PATH_MAX / 2];
   bool owns_root;
   int lock_fd;
   dev_t node_device;
   ino_t card_inode, render_inode;

   int memory_fd;
   uint64_t memory_file_B;
   struct chunk *chunk;
   void *mappings; /* a tsearch() tree */
   uint64_t next_address, address_epoch, execbuf_calls;
   uint64_t creates_to_fail, maps_to_fail, interruptible_calls;

   uint32_t context_serial, context_count;
   struct fence_waiter *fence_waiters;

   bool stream_exists;
   uint64_t stream_config_id, config_jobs_queued, config_jobs_done;
   char stream_uuid[UUID_LENGTH + 1];

   uint64_t ioctl_counts[256], stream_ioctl_counts[3];
};

extern struct kernel kernel;

/* files.c. file_is_ours() needs no lock. */
bool file_is_ours(int fd);
struct file *file_get(int fd);
struct file *file_create(enum file_kind kind);
/* Takes over a reference; returns fd, or closes it and fails. */
int file_install(int fd, struct file *file);
void file_uninstall(int fd);
void file_unref(struct file *file);
void files_forget(void);

/* root.c: the folder that stands for /dev, /sys and /proc. */
enum root_lock {
   LOCK_OWNER,
   LOCK_CONFIGS,
   LOCK_STREAM
};
void root_create(void);
void root_remove(void);
const char *root_path(char path[PATH_MAX], const char *format, ...)
   PRINTF(2, 3);
void root_write(const char *name, const void *bytes, size_t size_B);
void root_write_number(const char *name, uint64_t value);
/* Returns `missing` if there is no such file. */
uint64_t root_read_number(const char *name, uint64_t missing);
bool root_lock(enum root_lock lock, bool wait);
void root_unlock(enum root_lock lock);

/* ioctl.c */
int ioctl_drm(struct file *file, unsigned long request, void *argument);
void ioctl_print_counts(FILE *out);
bool user_memory_ok(uint64_t address, size_t size_B);
bool call_is_interrupted(uint64_t *remaining);

/* params.c */
int params_version(struct file *file, void *data);
int params_get_cap(struct file *file, void *data);
int params_get(struct file *file, void *data);
int params_query(struct file *file, void *data);
int params_aperture(struct file *file, void *data);
int params_read_register(struct file *file, void *data);
uint64_t address_space_B(void);

/* memory.c */
struct bo *bo_create(uint64_t size_B);
struct bo *bo_wrap(void *memory, uint64_t size_B);
void bo_unref(struct bo *bo);
int bo_map(struct bo *bo, uint64_t offset, size_t size_B, int protection,
           int flags, void **address);
void memory_note_unmap(void *address);
bool memory_has_mappings(void);

/* gem.c */
int gem_create(struct file *file, void *data);
int gem_userptr(struct file *file, void *data);
int gem_close(struct file *file, void *data);
int gem_mmap(struct file *file, void *data);
int gem_mmap_offset(struct file *file, void *data);
int gem_map_file(struct file *file, uint64_t offset, size_t size_B,
                 int protection, int flags, void **address);
int gem_pread(struct file *file, void *data);
int gem_pwrite(struct file *file, void *data);
int gem_set_domain(struct file *file, void *data);
int gem_sw_finish(struct file *file, void *data);
int gem_busy(struct file *file, void *data);
int gem_wait(struct file *file, void *data);
int gem_set_tiling(struct file *file, void *data);
int gem_get_tiling(struct file *file, void *data);
int gem_set_caching(struct file *file, void *data);
int gem_get_caching(struct file *file, void *data);
int gem_madvise(struct file *file, void *data);
int gem_export(struct file *file, void *data);
int gem_import(struct file *file, void *data);

/* context.c */
struct context *context_new(void);
struct context *context_get(struct file *file, uint64_t id);
void context_unref(struct context *context);
int context_create(struct file *file, void *data);
int context_destroy(struct file *file, void *data);
int context_get_param(struct file *file, void *data);
int context_set_param(struct file *file, void *data);
int context_reset_stats(struct file *file, void *data);

/* fence.c */
bool fence_wait(uint64_t fence, uint64_t deadline_ns);
int fence_export(uint64_t fence);
void fences_signal(void);
int syncobj_create(struct file *file, void *data);
int syncobj_destroy(struct file *file, void *data);
int syncobj_wait(struct file *file, void *data);
int syncobj_reset(struct file *file, void *data);
int syncobj_signal(struct file *file, void *data);
int syncobj_export(struct file *file, void *data);
int syncobj_import(struct file *file, void *data);

/* execbuf.c */
int execbuf(struct file *file, void *data);

/* parser.c. Fails on a malformed batch; sets `demoted` to a cause, or to "". */
int parser_check(const uint32_t *dw, const uint32_t *end,
                 char demoted[static 64]);

/* configs.c */
struct config {
   char uuid[UUID_LENGTH];
   uint32_t counts[LISTS];
   uint32_t pairs[];
};

bool perf_is_permitted(void);
/* The caller frees it. NULL if there is none. */
struct config *config_load(uint64_t id);
void config_lists(const struct config *config,
                  struct register_list lists[LISTS]);
int config_add(struct file *file, void *data);
int config_remove(struct file *file, void *data);
int config_query(struct drm_i915_query_item *item);
/* What another process might do. */
void rival_add_set(const struct known_set *set);
void rival_remove_set(const struct known_set *set);
void rival_reuse_id(const struct known_set *set);
void rival_squat_set(const struct known_set *set);
void rival_race_open(uint64_t id);

/* stream.c */
int stream_open(struct file *file, void *data);
int stream_ioctl(unsigned long request, unsigned long argument);
ssize_t stream_read(void *bytes, size_t size_B);
void stream_release(void);
