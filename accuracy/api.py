"""From games to reviews: choosing the evaluations, and keeping the engines busy."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from accuracy.engine.analyser import Analyser
from accuracy.engine.plan import Effort
from accuracy.errors import AccuracyError, InputError
from accuracy.games.analysis import Analysis
from accuracy.games.entry import Entry
from accuracy.games.game import Game
from accuracy.games.sources import read_games
from accuracy.metric.formula import LICHESS, Formula
from accuracy.metric.scale import DEFAULT_SCALE, SCALES, ScaleName
from accuracy.review import Review, build_reviews

_Analysed = tuple[Game, Analysis] | AccuracyError
_LARGEST_BATCH = 128


@dataclass(frozen=True, kw_only=True)
class Options:
    effort: Effort = Effort.STANDARD
    engine_only: bool = False  # ignore the evaluations that came with a game
    scale: ScaleName = DEFAULT_SCALE  # for the local engine's scores
    formula: Formula = LICHESS

    def shown(self, analysis: Analysis) -> Analysis:
        """Converts the local engine's scores. Others stay as their source gave them."""
        return analysis.on_scale(SCALES[self.scale]) if analysis.is_local else analysis

    def review(self, game: Game, analysis: Analysis) -> Review:
        return build_reviews([(game, self.shown(analysis))], self.formula)[0]


def review_game(source: str | Path | Game, options: Options | None = None) -> Review:
    """Reviews one game: a link, PGN text, a file's `Path` or a `Game`.

    Raises an `AccuracyError` if it is refused, or if the source holds several games.
    """
    if isinstance(source, Game):
        entry = Entry(source.tags, lambda: source)
    else:
        entries = read_games(source)
        entry = next(entries)
        if next(entries, None):
            raise InputError("That holds several games. Use review_games(read_games(...)).")
    [(_, result)] = review_games([entry], options)
    if isinstance(result, AccuracyError):
        raise result
    return result


def review_games(
    entries: Iterable[Entry], options: Options | None = None, analyser: Analyser | None = None
) -> Iterator[tuple[Entry, Review | AccuracyError]]:
    """Reviews games as a stream, in order. A game that fails yields its error."""
    options = options or Options()
    owned = analyser is None
    analyser = analyser or Analyser()
    try:
        for batch in _batches(entries, options, analyser):
            good = [(a[0], options.shown(a[1])) for _, a in batch if isinstance(a, tuple)]
            reviews = iter(build_reviews(good, options.formula) if good else ())
            for entry, analysed in batch:
                yield entry, next(reviews) if isinstance(analysed, tuple) else analysed
    finally:
        if owned:
            analyser.close()


def _batches(
    entries: Iterable[Entry], options: Options, analyser: Analyser
) -> Iterator[list[tuple[Entry, _Analysed]]]:
    """Games that are ready. Batches grow from one, so that the first review comes at once."""

    def analyse(game: Game) -> _Analysed:
        try:
            return game, analyser.analyse(game, options.effort)
        except AccuracyError as error:
            return error

    def begin(entry: Entry) -> _Analysed | Future[_Analysed]:
        try:
            game = entry.game()
        except AccuracyError as error:
            return error
        if game.analysis and not options.engine_only:
            return game, game.analysis
        return threads.submit(analyse, game)

    # More games than engines, so that one game's last searches leave no core idle.
    threads = ThreadPoolExecutor(analyser.workers + 1, "game")
    waiting: deque[tuple[Entry, _Analysed | Future[_Analysed]]] = deque()
    ready: list[tuple[Entry, _Analysed]] = []
    size = 1
    try:
        for entry in entries:
            waiting.append((entry, begin(entry)))
            while waiting and (len(waiting) > 3 * analyser.workers or _is_done(waiting[0][1])):
                entry, work = waiting.popleft()
                ready.append((entry, work.result() if isinstance(work, Future) else work))
                if len(ready) >= size or waiting or not isinstance(ready[-1][1], tuple):
                    yield ready
                    ready, size = [], min(2 * size, _LARGEST_BATCH)
        yield ready
        for entry, work in waiting:
            yield [(entry, work.result() if isinstance(work, Future) else work)]
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _is_done(work: object) -> bool:
    return not isinstance(work, Future) or work.done()
