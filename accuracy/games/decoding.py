"""Bytes to text, a block at a time."""

import codecs
import io
import re
from collections.abc import Iterator

from accuracy import limits
from accuracy.errors import InputError

TOO_LARGE = f"The game is larger than the limit of {limits.GAME_CHARACTERS:,} characters."
_NOTHING_FOLLOWS = (
    f"No game follows within {limits.SKIPPED_CHARACTERS:,} characters, so the rest was not read."
)

_BLOCK = 1 << 18
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "latin_1"]


def text_blocks(stream: io.BufferedReader) -> Iterator[str]:
    """Decodes each block by itself, since a large file is often several files joined."""
    mark = stream.peek(2)[:2]
    mark = stream.read(2) if mark in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else b""
    rest = b""
    while block := stream.read1(_BLOCK):
        block = rest + block
        # Cut between lines, and so between characters.
        cut = max(block.rfind(b"\n"), block.rfind(b"\r")) + 1 or block.rfind(b" ") + 1
        cut = cut or len(block)
        cut -= cut % 2 if mark else 0
        block, rest = block[:cut], block[cut:]
        yield _decode(mark + block)
    if rest:
        yield _decode(mark + rest)


def _decode(block: bytes) -> str:
    import charset_normalizer

    readings = charset_normalizer.from_bytes(block, cp_isolation=_ENCODINGS, threshold=100)
    # Chess notation is no language, so the ranking can put valid UTF-8 second.
    return str(min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset))


class Cursor:
    """A window on a stream of text, for readers that take one game at a time."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = blocks
        self.text = ""
        self.at = 0
        self.exhausted = False
        self._padding = 0

    @property
    def unread(self) -> int:
        return len(self.text) - self.at

    def extend(self) -> bool:
        """Drops what has been read and adds a block. False once the stream has ended."""
        block = next(self._blocks, None)
        if block is None:
            self.exhausted = True
            return False
        block = block.encode(errors="replace").decode()  # JSON can hold half a character
        size, block = len(block), block.replace("\r\n", "\n").replace("\r", "\n")
        for invisible in "\ufeff\u200b\u200e\u200f\u00ad\0\x1a":
            block = block.replace(invisible, "")
        # What is dropped counts towards no game's size, so it needs a limit of its own.
        self._padding = self._padding + size if len(block) < size // 8 else 0
        if self._padding > limits.SKIPPED_CHARACTERS:
            raise InputError(_NOTHING_FOLLOWS)
        self.text, self.at = self.text[self.at :] + block, 0
        return True

    def skip_to(self, next_game: re.Pattern[str]) -> None:
        """Moves on to the next match, or to the end. Raises `InputError` if it is too far."""
        skipped = 0
        while not (match := next_game.search(self.text, self.at)):
            # Keep a tail, in which a match may have begun.
            kept = max(self.at, len(self.text) - 100)
            skipped, self.at = skipped + kept - self.at, kept
            if skipped > limits.SKIPPED_CHARACTERS:
                raise InputError(_NOTHING_FOLLOWS)
            if not self.extend():
                self.at = len(self.text)
                return
        self.at = match.start()
