import gzip
import io
import json
import zipfile
from itertools import chain, repeat

import pytest
from helpers import OPERA, exports, ndjson, outcomes, pgn

from accuracy import limits, read_games
from accuracy.games.decoding import Cursor
from accuracy.games.files import Allowance, LimitError, read_bytes, read_text, zstd
from accuracy.games.pgn import pgn_entries

TWO = (pgn() + pgn(OPERA)).encode()


def read(data):
    return outcomes(read_bytes(data, Allowance()))


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        zstd.compress,
        lambda data: zipped({"a/games.PGN.gz": gzip.compress(data)}),
        lambda data: zipped(
            {"g.pgn": data, "__MACOSX/._g.pgn": b"\0\5", "README.txt": "Hello", "x.png": b"\x89"}
        ),
    ],
)
def test_archives(pack):
    assert read(pack(TWO)) == [7, 33]


@pytest.mark.parametrize("pack", [gzip.compress, zstd.compress])
def test_a_cut_off_archive_keeps_its_first_games_and_says_so(pack):
    packed = pack("".join(pgn(Round=hash(str(n))) for n in range(8000)).encode())
    *games, problem = read(packed[: len(packed) * 2 // 3])
    assert len(games) > 1000
    assert set(games) == {7}
    assert "cut off" in problem


def test_a_folder_is_read_in_order_and_a_refusal_names_its_file(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "a.pgn").write_bytes(TWO)
    (tmp_path / "b/bad.pgn").write_text(pgn("1. e5"))
    (tmp_path / "package.json").write_text('{"name": "x"}')
    *games, refusal = outcomes(read_games(tmp_path))
    assert games == [7, 33]
    assert refusal.startswith("Game 1 of b/bad.pgn")


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8", "Łukasz Żółć"),
        ("utf-16", "丁立人"),
        ("cp1252", "Zoë Müller"),
        ("cp1251", "Иванов, Пётр"),
    ],
)
@pytest.mark.parametrize("games_before", [0, 6000])
def test_names_survive_their_encoding_anywhere_in_a_file(encoding, name, games_before):
    text = pgn() * games_before + pgn(White=name) * (1 + games_before)
    entries = list(read_bytes(text.replace("\n", "\r\n").encode(encoding), Allowance()))
    assert (len(entries), entries[-1].tags["White"]) == (2 * games_before + 1, name)


@pytest.mark.parametrize("size", [1, 7, 64])
def test_games_do_not_depend_on_where_blocks_end(size):
    text = pgn("1. e4 {a 1-0 b} e5 (1... c5 0-1) 2. Nf3 1/2-1/2") + pgn(OPERA)
    blocks = (text[at : at + size] for at in range(0, len(text), size))
    assert outcomes(pgn_entries(Cursor(blocks))) == [3, 33]


def test_an_endless_stream_gives_its_first_game():
    assert next(pgn_entries(Cursor(repeat(pgn())))).game().plies == 7


@pytest.mark.parametrize(
    "save",
    [
        lambda games: ndjson(games).encode(),
        lambda games: ndjson(games).replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda games: ndjson(games).encode("utf-16"),
        lambda games: json.dumps(games).encode(),
        lambda games: ndjson(json.loads(json.dumps(games), parse_int=float)).encode(),
        lambda games: json.dumps(games, indent=2).encode(),
        lambda games: "\n".join(json.dumps(game, indent=4) for game in games).encode(),
        lambda games: ("My games\n" + ndjson(games)).encode(),
    ],
)
def test_lichess_json_however_it_was_saved(save):
    games = exports()[:3]
    assert read(save(games)) == [len(game["moves"].split()) for game in games]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"status": "started"}, "still being played"),
        ({"variant": "kingOfTheHill"}, "King Of The Hill is not supported"),
        ({"moves": "e4 e4"}, "illegal"),
        ({"moves": 5}, "not as Lichess exports"),
        ({"analysis": [{"eval": "x"}]}, "not as Lichess exports"),
        ({"createdAt": 10**30}, "not as Lichess"),
    ],
)
def test_a_bad_export_loses_no_other(change, cause):
    good = exports()[0]
    first, refusal, last = read(ndjson([good, good | change, good]).encode())
    assert first == last == len(good["moves"].split())
    assert cause in refusal


def test_a_broken_line_loses_no_other():
    line = ndjson(exports()[:1])
    first, refusal, last = read((line + line[:200] + "\n" + line).encode())
    assert first == last
    assert "malformed" in refusal


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ("1. e4 {" + "x" * 3 * limits.GAME_CHARACTERS + "} *", "larger than the limit"),
        ("Nf3 Nf6 Ng1 Ng8 " * 600 + "*", "longer than the limit"),
        ("1. e4 " + "(1. d4 " * 5000 + ")" * 5000 + " *", "nest deeper than the limit"),
    ],
    ids=["size", "plies", "nesting"],
)
def test_a_game_past_a_limit_is_refused_and_the_next_is_read(moves, cause):
    refusal, following = read((pgn(moves) + pgn()).encode())
    assert cause in refusal
    assert following == 7


@pytest.mark.parametrize("filling", ["x", "\0", "\u200b" * 9 + " "])
def test_an_endless_game_is_given_up(filling):
    block = filling * (1_000_000 // len(filling))
    with pytest.raises(Exception, match="No game follows"):
        list(pgn_entries(Cursor(chain([pgn("1. e4 {")], repeat(block)))))


def test_deep_json_and_nested_archives_are_refused():
    assert "malformed" in read(b'{"moves": ' + b"[" * 100_000)[0]
    assert "nest deeper" in read(gzip.compress(gzip.compress(gzip.compress(TWO))))[0]


@pytest.mark.parametrize("allowance", [Allowance(characters=1000), Allowance(games=10)])
def test_an_upload_past_a_limit_is_refused_whole(allowance):
    with pytest.raises(LimitError, match="past the limit"):
        list(read_bytes(gzip.compress(TWO * 20), allowance))


def test_text_is_never_taken_for_a_file_name(tmp_path):
    (path := tmp_path / "secret.pgn").write_bytes(TWO)
    assert outcomes(read_games(str(path))) == outcomes(read_text("nothing here"))
