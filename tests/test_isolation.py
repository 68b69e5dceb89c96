"""The supervisor of a forked child reports how the child ended."""

import faulthandler
import os
import subprocess
import sys
import time

import pytest

from wellknit.runtime.isolation import run_in_child, run_isolated


def abort_with_message(message):
    os.write(2, message)
    faulthandler.disable()  # pytest enables it
    os.abort()


def test_abort_is_reported_with_its_signal_and_message():
    with pytest.raises(ChildProcessError, match=r"signal 6 .*Assertion `n > 0' failed"):
        run_isolated(lambda: abort_with_message(b"Assertion `n > 0' failed.\n"), in_child=True)


def test_abort_after_a_failed_allocation_is_a_memory_error():
    with pytest.raises(MemoryError):
        run_isolated(lambda: abort_with_message(b"  what():  std::bad_alloc\n"), in_child=True)


def test_warnings_of_the_child_reach_stderr():
    script = (
        "import warnings\nfrom wellknit.runtime.isolation import run_isolated\n"
        "run_isolated(lambda: warnings.warn('recs is ignored'), in_child=True)"
    )
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "UserWarning: recs is ignored" in process.stderr


def test_child_may_call_run_isolated():
    assert run_in_child(lambda: run_isolated(lambda: 7, in_child=True)) == 7


def test_exception_of_the_monitor_kills_the_child():
    def raise_timeout(process_id):
        raise TimeoutError(process_id)

    with pytest.raises(TimeoutError) as caught:
        run_in_child(lambda: time.sleep(600), monitor=raise_timeout)
    with pytest.raises(ProcessLookupError):
        os.kill(caught.value.args[0], 0)
