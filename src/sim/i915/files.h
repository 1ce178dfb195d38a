/* SPDX-License-Identifier: MIT */

/* The table that maps the process's file descriptors to the simulator's open
 * files: device nodes, perf streams, dma-bufs and sync files.
 */

#pragma once

#include "i915/handles.h"

enum file_kind {
   FILE_DRM,
   FILE_STREAM,
   FILE_DMA_BUF,
   FILE_FENCE
};

struct file {
   enum file_kind kind;
   unsigned refs;
   void (*release)(struct file *file);

   /* The members from here to address_spaces are for FILE_DRM, an open device
    * node.
    */
   bool is_render_node;

   struct handles bos, contexts, syncobjs;
   struct context *default_context;

   /* The highest id of a GPU address space (VM) that has been given to the
    * program. Address spaces are not simulated, so this only serves to validate
    * ids.
    */
   uint32_t address_spaces;

   /* For FILE_DMA_BUF: the exported buffer. */
   struct bo *bo;

   /* For FILE_FENCE: the sync file's fence. */
   struct fence *fence;
};

/* Returns true if the descriptor belongs to the simulator. Unlike the other
 * file_*() functions, it may be called without the simulator's lock.
 */
bool file_is_ours(int fd);
struct file *file_get(int fd);
struct file *file_create(enum file_kind kind,
                         void (*release)(struct file *file));

/* Makes `fd` refer to `file`, taking over the caller's reference, and returns
 * fd. If fd is negative or too large for the simulator's table of descriptors,
 * it closes fd, drops the reference and returns -EMFILE.
 */
int file_install(int fd, struct file *file);
void file_uninstall(int fd);
void file_unref(struct file *file);

/* Empties the simulator's table of descriptors in the child after fork(),
 * without releasing the files, which belong to the parent.
 */
void files_forget(void);
