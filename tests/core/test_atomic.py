"""What a writer that is killed leaves behind, and what becomes of it."""

import os
import subprocess
import sys

import pytest

import bayescope as bs

WRITER = """
import sys
from bayescope.atomic import replacing

with replacing(sys.argv[1]) as stream:
    stream.write(b"new")
    print(flush=True)
    sys.stdin.readline()
"""


@pytest.fixture
def writer(tmp_path):
    """Another process, halfway through replacing the file `slow`."""
    (tmp_path / "slow").write_bytes(b"old")
    command = [sys.executable, "-c", WRITER, tmp_path / "slow"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process
        process.kill()


def save_a_belief(folder):
    bs.Belief(bs.Polynomial(1), 1.0, noise_precision=1.0).save(folder / "belief.json")


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_draft_of_a_killed_writer_is_cleared_by_the_next_write(tmp_path, writer):
    writer.kill()
    writer.wait()
    assert list(tmp_path.glob("*.part"))
    save_a_belief(tmp_path)
    assert names(tmp_path) == ["belief.json", "slow"]
    assert (tmp_path / "slow").read_bytes() == b"old"


def test_the_draft_of_a_live_writer_stays_however_old_it_is(tmp_path, writer):
    for path in tmp_path.iterdir():
        os.utime(path, (0, 0))
    save_a_belief(tmp_path)
    writer.communicate(b"\n")
    assert writer.returncode == 0
    assert (tmp_path / "slow").read_bytes() == b"new"
    assert names(tmp_path) == ["belief.json", "slow"]


def test_only_what_a_writer_of_ours_has_left_is_cleared(tmp_path):
    others = [".bayescope-notes.part", "download.part"]
    for name in [*others, ".bayescope-0123456789ab.part", ".bayescope-ba9876543210.claim"]:
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    save_a_belief(tmp_path)
    assert names(tmp_path) == sorted([*others, "belief.json"])
