/* SPDX-License-Identifier: MIT */

#include "frame.h"

static _Thread_local uint64_t thread_last_swap_ns;

void
frame_begin(struct frame *frame, bool takes_number, uint64_t time_ns)
{
   struct spool_session *session = session_get();
   const struct spool_options *options = &session->options;
   const uint64_t number =
      takes_number ? session_take_frame(session) : session->frames_ended;
   const bool is_in_between =
      options->every > 1 && (number - options->first_frame) % options->every;

   *frame = (struct frame){
      .is_open = true,
      .is_measured = session_wants_frame(session, number),
      .is_taken = takes_number,
      .level = is_in_between ? SPOOL_FRAME : options->level,
      .number = number,
      .start_ns = time_ns,
      .last_work_ns = time_ns,
   };
   session->open_frames += frame->is_measured;
}

bool
frame_is_stale(const struct frame *frame, const struct spool_session *session)
{
   if (frame->is_taken)
      return session->frames_ended > frame->number + 1 &&
             thread_last_swap_ns > frame->start_ns;

   /* A program that never swaps stays in frame 0, and whether a frame is
    * measured is decided when it begins. So return true when crocus-perf
    * switches measuring on or off, which makes the caller begin frame 0 anew.
    * Otherwise --delay and --duration would have no effect on such a program.
    */
   return frame->number != session->frames_ended ||
          (!session->frames_ended &&
           frame->is_measured != session_wants_frame(session, 0));
}

void
frame_note_swap(const struct frame *frame, uint64_t time_ns)
{
   struct spool_session *session = session_get();
   uint64_t ended = session->frames_ended;
   while (ended <= frame->number &&
          !atomic_compare_exchange_weak(&session->frames_ended, &ended,
                                        frame->number + 1))
      continue;
   thread_last_swap_ns = time_ns;
}
