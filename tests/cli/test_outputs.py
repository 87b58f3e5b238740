from pathlib import Path

import click
import pytest

from rollwright_cli.commands import load
from rollwright_cli.outputs import REPORT, this_game, write_output


def test_a_game_replaces_only_what_was_last_saved_of_it(tmp_path):
    file = tmp_path / "game.mat"
    file.touch()
    write_output(file, b"ours", this_game())
    write_output(file, b"ours, longer", this_game(b"ours"))
    with pytest.raises(FileExistsError):
        write_output(file, b"another", this_game(b"ours"))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"ours, longer"]


def test_a_write_that_fails_leaves_the_earlier_output_and_no_fragment(tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError

    file, earlier = tmp_path / "r.html", b"<!doctype html><title>Review: 1"
    file.write_bytes(earlier)
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    for path in (file, tmp_path / "new.html"):
        with pytest.raises(OSError):  # noqa: PT011
            write_output(path, b"later", REPORT)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [earlier]


@pytest.mark.filterwarnings("ignore:No artists")
@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_a_plot_replaces_a_plot_and_no_other_picture(tmp_path, suffix):
    from matplotlib.figure import Figure

    plot, photo = tmp_path / f"load.{suffix}", tmp_path / f"photo.{suffix}"
    Figure().savefig(photo)
    load._save_plot([], plot)
    load._save_plot([], plot)
    with pytest.raises(click.ClickException, match="would overwrite"):
        load._save_plot([], photo)
