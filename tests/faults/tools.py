"""Child processes, and system calls that fail on cue."""

import errno
import os
import signal
import traceback
import warnings
from contextlib import contextmanager

import pytest

STRESS = os.environ.get("STRESS") == "1"
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and resource limits")


def size(quick, stress):
    return stress if STRESS else quick


class Child:
    """Runs `work(say, ...)` in a fork, which costs no start-up. What it says goes to a file, unbuffered."""

    def __init__(self, path, work, *arguments):
        self.path, self.code = path, None
        with path.open("wb", buffering=0) as file:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                self.pid = os.fork()
            if self.pid:
                return
            code = 1
            try:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(900)  # So that none outlives a test run that was itself killed.
                work(lambda line: file.write(f"{line}\n".encode()), *arguments)
                code = 0
            except BaseException:
                file.write(traceback.format_exc().encode())
            finally:
                os._exit(code)

    @property
    def said(self):
        return self.path.read_text(encoding="utf-8").split("\n")[:-1]

    def _reap(self, options):
        if self.code is None:
            pid, status = os.waitpid(self.pid, options)
            self.code = os.waitstatus_to_exitcode(status) if pid else None

    @property
    def running(self):
        self._reap(os.WNOHANG)
        return self.code is None

    def wait(self):
        self._reap(0)

    def finish(self):
        self.wait()
        assert self.code == 0, "\n".join(self.said[-30:])
        return self.said

    def kill(self):
        if self.running:
            os.kill(self.pid, signal.SIGKILL)
        self.wait()


@contextmanager
def watching_calls(before):
    """Calls `before(name)` ahead of every write, fsync, truncate and rename."""

    def watched(name, real):
        def call(*arguments, **options):
            before(name)
            return real(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("write", "fsync", "ftruncate", "replace"):
            patch.setattr(os, name, watched(name, getattr(os, name)))
        yield


@contextmanager
def failing_call(number, *, from_then_on=False):
    """Fails the call with that number, counting from 0. Gives the names of the calls that failed."""
    seen, failed = [], []

    def before(name):
        seen.append(name)
        if len(seen) == number + 1 or (failed and from_then_on):
            failed.append(name)
            raise OSError(errno.EIO, os.strerror(errno.EIO))

    with watching_calls(before):
        yield failed
