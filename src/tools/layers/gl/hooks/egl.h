/* SPDX-License-Identifier: MIT */

#pragma once

#include "layers/gl/state/window_system.h"

extern const struct window_system egl_window_system;
