"""The errors that the command line shows as one message, and the exit codes that go with them."""

from enum import IntEnum


class ExitCode(IntEnum):
    FAILED = 1
    BAD_INPUT = 2
    NOT_ALLOWED = 3
    REFUSED = 4
    UNREACHABLE = 5
    INTERRUPTED = 130


class KitError(Exception):
    """A failure whose message tells the user what to do next."""

    code = "failed"
    exit_code = ExitCode.FAILED


class InputError(KitError, ValueError):
    """A file, option or setting cannot be used. As a `ValueError`, click and pydantic say which one."""

    code = "bad_input"
    exit_code = ExitCode.BAD_INPUT
