import csv
import json
import resource
import socket
import subprocess

import pytest
from helpers import COMMAND, EVALUATED, OPERA, ROOT, SCHOLAR, pgn, records, run


@pytest.fixture
def games(tmp_path):
    (path := tmp_path / "games.pgn").write_text(
        pgn(EVALUATED) + pgn("1. e5") + pgn(SCHOLAR, White="Zoë"), "utf-8"
    )
    return path


def test_json_has_the_promised_keys_in_input_order(games):
    first, refused, last, missing = records("review", games, "missing.pgn", "--effort", "fast")
    assert first["input"] == str(games)
    assert (first["white"], first["black"], first["result"], first["plies"]) == (
        "Ann",
        "Bob",
        "1-0",
        7,
    )
    assert first["final_fen"].startswith("r1bqkb1r/pppp1Qpp/")
    assert first["acpl"]["white"] == pytest.approx(20)
    assert first["moves"][5] == {
        "san": "Nf6", "mate": 1, "win": pytest.approx(97.5447, abs=1e-4),
        "accuracy": pytest.approx(9.3, abs=0.1), "judgement": "blunder", "best": None,
    }  # fmt: skip
    assert set(refused) == set(missing) == {"input", "error"}
    assert (last["white"], last["evaluated_by"][:9]) == ("Zoë", "Stockfish")


def test_exit_statuses(games):
    assert run("list", "-", input=SCHOLAR).returncode == 0
    assert run("list", games).returncode == 1
    for wrong in (["--effort", "x"], ["--formula", "x"], ["--export", "x.doc"], ["--workers", "0"]):
        assert run("review", games, *wrong).returncode == 2


def test_the_report_is_readable_and_explains_on_request():
    output = run("review", "-", "--explain", input=pgn(EVALUATED)).stdout
    assert "3… Nf6??" in output
    assert "Allows mate with 4. Qxf7#." in output


def test_a_formula_file_is_used(tmp_path):
    (path := tmp_path / "formula.toml").write_text("harmonic_share = 1")
    own, preset, lichess = (
        records("review", "-", "--formula", f, input=EVALUATED)[0]
        for f in (path, "harmonic", "lichess")
    )
    assert own["accuracy"] == preset["accuracy"] != lichess["accuracy"]


def test_reviewing_adds_nothing_to_the_library(games, home):
    run("review", games, "--effort", "fast")
    assert [path.name for path in home.iterdir()] == ["cache.sqlite"]


@pytest.mark.parametrize("command", ["list", "review"])
def test_the_first_game_is_printed_before_the_input_ends(command):
    with subprocess.Popen(
        [*COMMAND, command, "-", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdin.write(pgn(EVALUATED).encode() * 2)
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["plies"] == 7


def test_a_long_input_keeps_its_order_and_its_refusals():
    games = [pgn("1. e5" if n % 100 == 99 else EVALUATED, White=n) for n in range(700)]
    found = records("review", "-", input="".join(games))
    assert [r.get("white") for r in found] == [
        None if n % 100 == 99 else str(n) for n in range(700)
    ]
    assert found[699]["error"].startswith("Game 700 (699 – Bob): 1. e5 is an illegal move")
    assert found[698]["moves"] == found[0]["moves"]


def test_names_cannot_steer_the_terminal(tmp_path):
    (path := tmp_path / "\x1b[2J.pgn").write_text(
        pgn(EVALUATED, White="[bold]\x1b]0;x\x07:smile:") + pgn("1. e5")
    )
    for command in ("list", "review", "import"):
        done = run(command, path)
        assert "\x1b" not in done.stdout + done.stderr
        assert command == "import" or "[bold] ]0;x :smile:" in done.stdout


def test_a_console_without_unicode_still_works(games, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "Nf6??" in run("review", "-", input=EVALUATED).stdout
    assert records("list", games)[2]["white"] == "Zoë"


def test_a_port_in_use_gets_a_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("--no-browser", "--port", taken.getsockname()[1])
    assert (done.returncode, "Choose another" in done.stderr) == (1, True)


def test_an_export_never_overwrites_its_input(games, tmp_path):
    before = games.read_bytes()
    (link := tmp_path / "link.pgn").symlink_to(games)
    assert run("review", games, "--export", link).returncode == 2
    assert run("review", tmp_path, "--export", games).returncode == 2
    with games.open() as redirected:
        assert run("review", "-", "--export", games, stdin=redirected).returncode == 2
    assert games.read_bytes() == before


def test_a_failed_export_leaves_the_old_file_and_no_other(tmp_path):
    (folder := tmp_path / "out").mkdir()
    (target := folder / "review.csv").write_text("old")

    def full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    done = run(
        "review", ROOT / "accuracy/samples/player.ndjson", "--export", target, preexec_fn=full_disk
    )
    assert (done.returncode, "could not be written" in done.stderr) == (1, True)
    assert run("review", "-", "--export", target, input="1. e5").returncode == 1
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("review.csv", "old")]


def test_a_csv_has_a_row_per_move_and_no_formula(tmp_path):
    run(
        "review",
        "-",
        "--export",
        tmp_path / "a.csv",
        input=pgn(EVALUATED, White="=cmd|'/c calc'!A1", Black="@x,y"),
    )
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["cp"] for row in rows] == ["20", "25", "-30", "-25", "-30", "", ""]
    assert (rows[5]["white"], rows[5]["black"], rows[5]["judgement"]) == (
        "'=cmd|'/c calc'!A1",
        "'@x,y",
        "blunder",
    )


def test_the_library_commands(games, tmp_path):
    assert "Added 2 games. 1 refused." in run("import", games).stdout
    run("import", "-", input=pgn(OPERA, White="Morphy"))
    assert run("analyse", "--effort", "fast").stdout == "Analysed 2 games.\n"
    [found] = records("library", "list", "morphy", "philidor")
    assert found["analysed"]
    assert run("library", "delete", found["id"]).returncode == 0
    assert run("library", "names", "Ann", "Zoë").stdout == "Ann\nZoë\n"
    run("library", "export", tmp_path / "all.pgn")
    assert [r["evaluated_by"] for r in records("review", tmp_path / "all.pgn")] == ["file", "file"]
