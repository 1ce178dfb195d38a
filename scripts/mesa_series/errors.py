# SPDX-License-Identifier: MIT
"""The exception that makes scripts/series stop with an error message."""


class SeriesError(Exception):
    """An error whose text is a complete message, ready to print for the user."""
