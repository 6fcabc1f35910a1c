"""Threads, signals, forks and memory."""

import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

import plagindex

from support import ESSAY, prose

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals, forks and /proc")


def run(script, folder):
    """In a process of its own, so that a hang is a failure."""
    preamble = "import os, signal, threading, time, plagindex\nfrom support import *\n"
    command = [sys.executable, "-c", preamble + textwrap.dedent(script)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_threads_share_an_index(index):
    with ThreadPoolExecutor(8) as threads:
        reports = list(threads.map(lambda _: list(index.query_many([ESSAY] * 20)), range(16)))
    assert reports == [[index.query(ESSAY)] * 20] * 16


def test_a_search_can_feed_a_build(index, tmp_path):
    texts = ((str(number), prose(number)) for number in range(1000))
    originals = ((each.document, each.text) for each in index.query_many(texts) if not each.sources)
    assert plagindex.build(originals, tmp_path / "originals.plx").added == 1000


def test_ctrl_c_ends_a_wait_while_other_threads_run(tmp_path):
    # The signal comes from a Python thread, which could not run if the GIL were held.
    script = """
        import fcntl
        plagindex.build(ESSAY, "a.plx")
        index, other_writer = plagindex.Index("a.plx"), open("a.plx")
        fcntl.flock(other_writer, fcntl.LOCK_EX)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            index.add({"new": prose(1)})
        except KeyboardInterrupt:
            print("interrupted", len(index))
    """
    assert run(script, tmp_path) == ["interrupted", "1"]


@pytest.mark.parametrize(
    "work", ["plagindex.build(endless, 'b.plx')", "deque(index.query_many(endless), 0)"]
)
def test_ctrl_c_ends_endless_work(tmp_path, work):
    # No Python code runs in these iterators, so only the module can notice the signal.
    script = f"""
        from collections import deque
        from itertools import count, repeat
        plagindex.build(ESSAY, "a.plx")
        index, endless = plagindex.Index("a.plx"), zip(map(str, count()), repeat(prose(1, 2000)))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            {work}
        except KeyboardInterrupt:
            print("interrupted", *os.listdir(), index.query(ESSAY).status)
    """
    assert run(script, tmp_path) == ["interrupted", "a.plx", "checked"]


def test_a_forked_child_can_search(tmp_path):
    script = """
        plagindex.build(SAMPLES / "sources", "a.plx")
        index = plagindex.Index("a.plx")
        expected, begun = list(index.query_many([ESSAY] * 9)), index.query_many([ESSAY] * 9)
        if os.fork() == 0:
            print(list(index.query_many([ESSAY] * 9)) == expected)
            print(plagindex.build(SAMPLES / "sources", "b.plx").added)
            try:
                next(begun)
            except RuntimeError:
                print("refused", flush=True)
            os._exit(0)
        os.wait()
        print(list(begun) == expected)
    """
    assert run(script, tmp_path) == ["True", "4", "refused", "True"]


def test_python_can_exit_during_a_batch(tmp_path):
    script = """
        plagindex.build(ESSAY, "a.plx")
        reports = plagindex.Index("a.plx").query_many([ESSAY] * 5000)
        print(next(reports).status)
    """
    assert run(script, tmp_path) == ["checked"]


def test_a_build_does_not_hold_its_documents(tmp_path):
    script = """
        text = prose(1, 100) + " " * 1_000_000
        plagindex.build(((str(n), text) for n in range(300)), "a.plx", memory=32 << 20)
        os.remove("a.plx")
        print(*(line for line in open("/proc/self/status") if line.startswith("VmHWM")))
    """
    _, kibibytes, _ = run(script, tmp_path)
    assert int(kibibytes) < 150_000
