"""Exceptions and warnings. A bad argument is a plain `TypeError` or `ValueError`, whose message starts with its name."""

import sys
import warnings
from collections.abc import Iterable
from types import FrameType


class Error(Exception):
    """A fault of a file or of the GPU."""


class FileError(Error, OSError):
    """A file cannot be read or written. The message names it, and the cause."""


class MissingFileError(FileError, FileNotFoundError):
    """There is no such file."""


class DeviceError(Error, RuntimeError):
    """There is no GPU or driver, or it has failed. A new `Renderer` draws the same scene."""


class KeysError(Exception):
    """A fault in keyword arguments, with its cause, its line, and whether a key is unknown. Users never see one."""


class ScumbleWarning(UserWarning):
    """Something was left out of a file or a picture."""


def warn(messages: Iterable[str]) -> None:
    """Gives each message as a warning from the user's own line."""
    for message in messages:
        level = 1
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(message, ScumbleWarning, stacklevel=level)
