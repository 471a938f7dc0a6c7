import os
import stat

import pytest

from argot_cli.errors import ArgotError, UsageError
from argot_cli.records.files import atomic_write, locked, write_atomically


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "report"
    path.write_text("old")

    def write():
        with atomic_write(path) as file:
            file.write(b"new")
            raise OSError(28, "No space left on device")

    with pytest.raises(OSError, match="report"):
        write()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("report", "old")]


def test_a_link_and_a_mode_survive(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", "新")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "新"
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o600


def test_a_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    end = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(tmp_path / "pipe", b"new")
    assert os.read(end, 10) == b"new"
    os.close(end)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(UsageError, match="no folder"):
        write_atomically(tmp_path / "nowhere" / "report", b"")


def test_a_lock_covers_every_name_of_a_file_until_it_is_released(tmp_path):
    (tmp_path / "link").symlink_to("real")
    with locked(tmp_path / "real"), pytest.raises(ArgotError, match="in use"), locked(tmp_path / "link"):
        pass
    with locked(tmp_path / "link"):
        pass
