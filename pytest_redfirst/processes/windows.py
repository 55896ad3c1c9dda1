"""Windows' counterpart of a process group: a job object.

A job holds every descendant, also one whose parent has ended, which `taskkill /T` cannot find. The system
ends them all when we die, however that happens.
"""

from __future__ import annotations

import sys

if sys.platform == "win32":
    import ctypes
    import time
    from ctypes import c_int32, c_int64, c_size_t, c_uint32, c_void_p

    SUSPENDED = 0x4
    """The creation flag for a process that is to start nothing before it is in its job."""

    _ACCOUNTING, _EXTENDED_LIMITS = 1, 9
    _KILL_ON_CLOSE, _BREAKAWAY_OK = 0x2000, 0x800
    _SET_QUOTA, _TERMINATE, _SUSPEND_RESUME = 0x100, 0x1, 0x800
    _SECONDS_TO_DIE = 5

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = c_void_p

    class _BasicLimits(ctypes.Structure):
        """Windows' JOBOBJECT_BASIC_LIMIT_INFORMATION."""

        _fields_ = (
            ("times", c_int64 * 2),
            ("flags", c_uint32),
            ("working_set", c_size_t * 2),
            ("processes", c_uint32),
            ("affinity", c_size_t),
            ("classes", c_uint32 * 2),
        )

    class _Limits(ctypes.Structure):
        """Windows' JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

        _fields_ = (("basic", _BasicLimits), ("io", c_int64 * 6), ("memory", c_size_t * 4))

    class _Accounts(ctypes.Structure):
        """Windows' JOBOBJECT_BASIC_ACCOUNTING_INFORMATION."""

        _fields_ = (("times", c_int64 * 4), ("totals", c_uint32 * 2), ("active", c_int32), ("ended", c_int32))

    def _checked(result: int | None) -> int:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return result

    class Job:
        """A job object: the processes in it end together, at the latest when their owner does."""

        def __init__(self) -> None:
            self._handle = c_void_p(_checked(_kernel.CreateJobObjectW(None, None)))
            limits = _Limits(_BasicLimits(flags=_KILL_ON_CLOSE | _BREAKAWAY_OK))
            pointer, size = ctypes.byref(limits), ctypes.sizeof(limits)
            _checked(_kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, pointer, size))

        def adopt(self, pid: int) -> None:
            """Take in a suspended process, and let it run."""
            rights = _SET_QUOTA | _TERMINATE | _SUSPEND_RESUME
            process = c_void_p(_checked(_kernel.OpenProcess(rights, False, pid)))
            try:
                _checked(_kernel.AssignProcessToJobObject(self._handle, process))
            finally:
                # `subprocess` has closed the handle of the first thread, so ResumeThread is of no use.
                ctypes.WinDLL("ntdll").NtResumeProcess(process)
                _kernel.CloseHandle(process)

        def end(self) -> None:
            """Returns when they are gone: a dying process still keeps its folder from being removed."""
            if not self._handle:
                return
            _kernel.TerminateJobObject(self._handle, 1)
            deadline = time.monotonic() + _SECONDS_TO_DIE
            while self._active() and time.monotonic() < deadline:
                time.sleep(0.01)
            _kernel.CloseHandle(self._handle)
            self._handle = c_void_p()

        def _active(self) -> int:
            accounts = _Accounts()
            size = ctypes.sizeof(accounts)
            _kernel.QueryInformationJobObject(self._handle, _ACCOUNTING, ctypes.byref(accounts), size, None)
            return int(accounts.active)
