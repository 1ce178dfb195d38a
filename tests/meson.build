# SPDX-License-Identifier: MIT

subdir('apitrace')
