"""The calls of Windows that Python does not wrap. The names are those of its documentation."""

import ctypes
import sys
from ctypes import Structure, c_int64, c_size_t
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPVOID, LPWSTR, UINT
from typing import Any

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4
INFINITE = 0xFFFFFFFF
JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION = 0x400
JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000
SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX = 0x1, 0x2
# What can be asked or said of a job.
BASIC_ACCOUNTING, PROCESS_ID_LIST, EXTENDED_LIMITS = 1, 3, 9
# Times count hundreds of nanoseconds.
TICKS_A_SECOND = 10**7
MOST_LISTED = 1024
LONGEST_PATH = 1 << 15


class BasicLimits(Structure):
    _fields_ = (
        ("PerProcessUserTimeLimit", c_int64),
        ("PerJobUserTimeLimit", c_int64),
        ("LimitFlags", DWORD),
        ("MinimumWorkingSetSize", c_size_t),
        ("MaximumWorkingSetSize", c_size_t),
        ("ActiveProcessLimit", DWORD),
        ("Affinity", c_size_t),
        ("PriorityClass", DWORD),
        ("SchedulingClass", DWORD),
    )


class ExtendedLimits(Structure):
    _fields_ = (
        ("BasicLimitInformation", BasicLimits),
        ("IoInfo", c_int64 * 6),
        ("MemoryLimitsAndPeaks", c_size_t * 4),
    )


class BasicAccounting(Structure):
    _fields_ = (
        ("TotalUserTime", c_int64),
        ("TotalKernelTime", c_int64),
        ("ThisPeriodTimes", c_int64 * 2),
        ("Counts", DWORD * 4),
    )


class ProcessIdList(Structure):
    _fields_ = (
        ("NumberOfAssignedProcesses", DWORD),
        ("NumberOfProcessIdsInList", DWORD),
        ("ProcessIdList", c_size_t * MOST_LISTED),
    )


class MemoryCounters(Structure):
    _fields_ = (
        ("cb", DWORD),
        ("PageFaultCount", DWORD),
        ("PeakWorkingSetSize", c_size_t),
        ("OtherSizes", c_size_t * 7),
    )


IS_WINE = hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")
_kernel = ctypes.WinDLL("kernel32", use_last_error=True)


def _function(name: str, result: Any, *parameters: Any, must_succeed: bool = False) -> Any:
    """Without its types, a handle would be cut to 32 bits."""
    function = _kernel[name]
    function.restype, function.argtypes = result, parameters
    if must_succeed:
        function.errcheck = _raise_on_failure
    return function


def _raise_on_failure(result: Any, *_: object) -> Any:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


CreateJobObject = _function("CreateJobObjectW", HANDLE, LPVOID, LPCWSTR, must_succeed=True)
SetInformationJobObject = _function(
    "SetInformationJobObject", BOOL, HANDLE, DWORD, LPVOID, DWORD, must_succeed=True
)
AssignProcessToJobObject = _function(
    "AssignProcessToJobObject", BOOL, HANDLE, HANDLE, must_succeed=True
)
QueryInformationJobObject = _function(
    "QueryInformationJobObject", BOOL, HANDLE, DWORD, LPVOID, DWORD, LPVOID
)
TerminateJobObject = _function("TerminateJobObject", BOOL, HANDLE, UINT)
GetProcessMemoryInfo = _function("K32GetProcessMemoryInfo", BOOL, HANDLE, LPVOID, DWORD)
GetShortPathName = _function("GetShortPathNameW", DWORD, LPCWSTR, LPWSTR, DWORD)
SetErrorMode = _function("SetErrorMode", UINT, UINT)
CreateMutex = _function("CreateMutexW", HANDLE, LPVOID, BOOL, LPCWSTR, must_succeed=True)
WaitForSingleObject = _function("WaitForSingleObject", DWORD, HANDLE, DWORD)
ReleaseMutex = _function("ReleaseMutex", BOOL, HANDLE)
CloseHandle = _function("CloseHandle", BOOL, HANDLE)
