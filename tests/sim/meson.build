# SPDX-License-Identifier: MIT

# Its test builds it under each sanitizer; this gives the linters its flags.
static_library('drm_client', 'drm_client.c', dependencies : dependency('libdrm_intel'))
