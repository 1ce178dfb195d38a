/* SPDX-License-Identifier: MIT */

/* Several contexts can work in one frame. Each contributes a "part", which is a
 * struct frame with only that context's work. A struct frame_adder sums the
 * parts, and passes the single measurements (rows) and the finished frames on
 * to a visitor.
 */

#pragma once

#include "profiler/model/profile.h"

struct frame_adder;

/* Returns an adder, which sums the work of several contexts into whole frames,
 * and passes those to the visitor. Give it the frames in rising order. For each
 * frame and each context in turn, pass the context's measurements to
 * frame_adder_take_row(), and then a struct frame with only that context's work
 * to frame_adder_take_part(). If that struct has no values, the sum of the
 * measurements is used.
 *
 * Set are_whole when reading a saved file, whose frames are already summed.
 * Then pass each frame once, with its values and frame::run, after all of its
 * measurements.
 */
struct frame_adder *frame_adder_new(const struct columns *columns, int64_t run,
                                    bool are_whole,
                                    const struct visitor *visitor);
void frame_adder_take_row(struct frame_adder *adder, struct row *row);
void frame_adder_take_part(struct frame_adder *adder, const struct frame *part);

/* Passes the last frame to the visitor, and frees the adder. */
void frame_adder_finish(struct frame_adder *adder);
