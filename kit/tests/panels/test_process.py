import sys
import threading

import pytest

from ackit.process import in_parallel, run_command


def test_a_hung_command_is_killed_with_its_children_even_those_in_their_own_session(eventually, is_dead):
    detached = f"{sys.executable} -IS -c 'import os, time; os.setsid(); time.sleep(60)'"

    finished = run_command(f"sleep 60 & echo $!; {detached} & echo $!; wait", timeout=0.5)

    assert (finished.timed_out, finished.ok, len(finished.stdout.split())) == (True, False, 2)
    eventually(lambda: all(is_dead(int(pid)) for pid in finished.stdout.split()))


def test_a_child_left_in_the_background_neither_holds_up_the_result_nor_survives(eventually, is_dead):
    finished = run_command("sleep 60 & echo $!", timeout=30)

    assert finished.ok
    eventually(lambda: is_dead(int(finished.stdout)))


def test_only_the_end_of_a_flood_is_kept():
    finished = run_command("head -c 5000000 /dev/zero; printf 'x\\377 42'", timeout=30, max_output=5)

    assert (finished.stdout, finished.truncated) == ("x\N{REPLACEMENT CHARACTER} 42", True)


def test_a_command_need_not_read_its_input():
    assert run_command(["echo", "$HOME"], timeout=30, stdin="x" * 1_000_000).stdout == "$HOME\n"


def test_parallel_work_overlaps_and_all_of_it_finishes_before_an_error_is_raised():
    together, done = threading.Barrier(3, timeout=30), []

    def work(number):
        together.wait()
        done.append(6 // number)

    with pytest.raises(ZeroDivisionError):
        in_parallel(work, [0, 2, 3])
    assert sorted(done) == [2, 3]
