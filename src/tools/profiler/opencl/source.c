/* SPDX-License-Identifier: MIT */

#include "source.h"

void
opencl_free(struct opencl *opencl)
{
   if (!opencl)
      return;
   opencl->clear(opencl);
   json_decref(opencl->inventory);
   json_decref(opencl->repeats);
   g_free(opencl);
}

uint64_t
opencl_first_ns(const struct opencl *opencl)
{
   return opencl->first_ns;
}

const json_t *
opencl_device_of(const struct opencl *opencl, unsigned queue)
{
   return inventory_item(opencl->inventory, "devices",
                         inventory_device_of(opencl->inventory, queue));
}

struct filter {
   const struct opencl_view *view;
   command_visitor *visit;
   void *data;
};

static void
show_if_in_view(const struct command *command, void *data)
{
   const struct filter *filter = data;
   const uint64_t frame = MAX(command->frame, 0);
   if (frame < filter->view->first_frame || frame > filter->view->last_frame)
      return;

   struct command shown = *command;
   if (!filter->view->has_frames)
      shown.frame = -1;
   filter->visit(&shown, filter->data);
}

void
opencl_read(const struct opencl_view *view, command_visitor *visit, void *data)
{
   view->opencl->read(view->opencl, view->origin_ns, show_if_in_view,
                      &(struct filter){view, visit, data});
}
