from pathlib import Path

import pytest

from bayescope.data.tables import AmbiguityError, FileChanged, Follower, ReadOptions, read_table


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.csv"


def append(path, data):
    with path.open("ab") as stream:
        stream.write(data)


def following(path, data):
    path.write_bytes(data)
    follower = Follower(path, ReadOptions())
    return follower, follower.start()


def test_a_half_written_line_waits(log):
    follower, first = following(log, b"x,y\n1,2\n3,4")
    assert first.y.tolist() == [2]
    assert follower.poll() is None
    append(log, b"5\n6,")
    assert follower.poll().y.tolist() == [45]
    assert follower.poll() is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_file_that_grows_byte_by_byte_gives_the_rows_of_the_whole(log, encoding):
    start = "x;y;note\r\n1;2,5;a\r\n"
    rest = '2;0,1;"é\r\nb"\r\n\r\n3;;c\r\n4;1\xa0000,7;d\r\n'
    whole = (start + rest).encode(encoding)
    size = len(start.encode(encoding))
    follower, first = following(log, whole[:size])
    readings = [first]
    for at in range(size, len(whole)):
        append(log, whole[at : at + 1])
        readings += filter(None, [follower.poll()])
    assert [y for reading in readings for y in reading.y] == read_table(log).y.tolist() == [2.5, 0.1, 1000.7]
    assert sum(reading.skipped for reading in readings) == 1
    assert any("line 6" in note for reading in readings for note in reading.notes)


def test_new_rows_can_raise_a_question_and_later_ones_settle_it(log):
    follower, _ = following(log, b"d,y\n01/01/2021,1\n")
    append(log, b"02/01/2021,2\n")
    with pytest.raises(AmbiguityError):
        follower.poll()
    append(log, b"13/01/2021,3\n")
    assert follower.poll().y.tolist() == [2, 3]


@pytest.mark.parametrize(("content", "cause"), [(b"x,y\n", "truncated"), (b"x,y\n5,6\n7,8\n9,10\n", "rewritten")])
def test_a_file_that_is_written_anew_is_noticed(log, content, cause):
    follower, _ = following(log, b"x,y\n1,2\n3,4\n")
    log.write_bytes(content)
    with pytest.raises(FileChanged, match=cause):
        follower.poll()


def test_a_replaced_or_removed_file_is_noticed(log):
    follower, _ = following(log, b"x,y\n1,2\n")
    other = log.with_name("other.csv")
    other.write_bytes(b"x,y\n1,2\n3,4\n")
    other.replace(log)
    with pytest.raises(FileChanged, match="replaced"):
        follower.poll()
    log.unlink()
    with pytest.raises(FileChanged, match="removed"):
        follower.poll()


def test_codes_are_skipped_and_reported_as_they_arrive(log):
    follower, _ = following(log, b"x,y\n1,20.5\n2,-200\n3,21.5\n4,-200\n5,20.1\n6,22.0\n7,21.1\n")
    for line, code in enumerate(["-200", "9999", "9.9e+37", "-999", "-999"], 9):
        append(log, f"{line},{code}\n".encode())
        reading = follower.poll()
        assert len(reading.y) == 0
        assert reading.notes == (f"Skipped 1 row where 'y' is {code}, a code for no data: line {line}.",)
    append(log, b"14,23.5\n")
    assert follower.poll().y.tolist() == [23.5]


def test_a_followed_clock_passes_midnight(log):
    follower, _ = following(log, b"t,y\n23:59:00,1\n")
    for minute in range(3):
        append(log, f"00:0{minute}:00,2\n".encode())
        assert follower.poll().x.tolist() == [86_400 + 60 * minute]


def test_rows_added_to_another_table_are_reported(log):
    follower, _ = following(log, b"x,y\n1,2\n3,4\n\nu,w\n5,6\n")
    append(log, b"7,8\n")
    reading = follower.poll()
    assert (len(reading.y), reading.skipped, "line 7" in reading.notes[0]) == (0, 1, True)


def lock(monkeypatch, times):
    """Make the next so many attempts to open a file fail, as they do on Windows while it is being written."""
    denials = [PermissionError("locked")] * times
    real_open = Path.open

    def open_unless_locked(path, *arguments):
        if denials:
            raise denials.pop()
        return real_open(path, *arguments)

    monkeypatch.setattr(Path, "open", open_unless_locked)


def test_a_passing_lock_only_delays_the_rows(log, monkeypatch):
    log.write_bytes(b"x,y\n1,2\n")
    lock(monkeypatch, 1)
    follower = Follower(log)
    assert follower.start().y.tolist() == [2]
    for _ in range(3):
        append(log, b"3,4\n")
        lock(monkeypatch, 60)
        assert [follower.poll() for _ in range(60)] == [None] * 60
        assert follower.poll().y.tolist() == [4]


def test_a_lasting_lock_ends_following(log, monkeypatch):
    follower, _ = following(log, b"x,y\n1,2\n")
    append(log, b"3,4\n")
    lock(monkeypatch, 1000)
    with pytest.raises(PermissionError):
        for _ in range(1000):
            follower.poll()
