/* SPDX-License-Identifier: MIT */

/* The open files behind the process's descriptors. */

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

   bool is_render_node; /* FILE_DRM */
   struct handles bos, contexts, syncobjs;
   struct context *default_context;
   uint32_t address_spaces; /* how many ids for them were given out */

   struct bo *bo;       /* FILE_DMA_BUF */
   struct fence *fence; /* FILE_FENCE */
};

/* The only call here that needs no lock. */
bool file_is_ours(int fd);
struct file *file_get(int fd);
struct file *file_create(enum file_kind kind,
                         void (*release)(struct file *file));
/* Takes over the caller's reference. Returns fd, or closes it and fails. */
int file_install(int fd, struct file *file);
void file_uninstall(int fd);
void file_unref(struct file *file);
/* Drops the files that a forked child has inherited. */
void files_forget(void);
