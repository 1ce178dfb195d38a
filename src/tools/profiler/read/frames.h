/* SPDX-License-Identifier: MIT */

/* Adds the contexts' parts of a frame up to the frame. */

#pragma once

#include "profiler/model/profile.h"

struct frame_adder;

/* Frames come to it in rising order. Within one come each context's rows, and
 * then that context's part, as a frame without values if it is the sum of those
 * rows. With `are_whole`, the parts have values and follow all the rows, and
 * they tell their run themselves.
 */
struct frame_adder *frame_adder_new(const struct columns *columns, int64_t run,
                                    bool are_whole,
                                    const struct visitor *visitor);
void frame_adder_take_row(struct frame_adder *adder, struct row *row);
void frame_adder_take_part(struct frame_adder *adder, const struct frame *part);

/* Shows the last frame, and frees the adder. */
void frame_adder_finish(struct frame_adder *adder);
