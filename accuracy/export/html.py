"""A report in one file, with the working viewer and nothing to fetch."""

from collections.abc import Sequence

from accuracy.coach.coaching import Coaching
from accuracy.review import Review
from accuracy.viewer import assets
from accuracy.viewer.review_view import review_view


def to_html(reviews: Sequence[tuple[Review, Coaching]]) -> str:
    return assets.template("report.html").render(
        titles=[review.game.tags.title for review, _ in reviews],
        views=[
            review_view(review, coaching, key=str(i))
            for i, (review, coaching) in enumerate(reviews)
        ],
        stylesheet=assets.stylesheet(),
        script=assets.script(),
        plotly=assets.plotly_path().read_text(encoding="utf-8"),
    )
