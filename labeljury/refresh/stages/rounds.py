"""Opens and withdraws the later rounds of adaptive batches."""

from aggregation.adaptive.round_review import live_adaptive_batches, review_round
from annotation.models import Subject
from annotation.planning.rounds import RoundReview, apply_reviews
from annotation.serving.takers import Takers
from labeljury.refresh import news
from labeljury.refresh.stage import DecidingStage, Publishing
from labeljury.refresh.state import IN_SNAPSHOT, State


class Rounds(DecidingStage[list[RoundReview]]):
    name, caption = "rounds", "Planning adaptive rounds"
    subjects = (*IN_SNAPSHOT, Subject.RULINGS)
    settings = (
        "max_claims",
        "hidden_tests",
        "policy",
        "exempt_networks",
        "min_test_accuracy",
        "advice",
    )
    news = (
        news.judgments,
        news.counted_judgments,
        news.who_may_work,
        news.who_took_what,
        news.live_batches,
        news.models_answers,
    )
    own_changes = (Subject.UNITS,)
    restarts = 1

    def applies(self, state: State) -> bool:
        return live_adaptive_batches(state.project).exists()

    def prepare(self, state: State) -> list[RoundReview]:
        leased = state.leases["unit"].tolist()
        return [
            review_round(
                batch,
                state.snapshot,
                Takers(batch, state.members.values(), state.retiring, state.parting),
                leased=leased,
                advisers=state.advisers,
            )
            for batch in live_adaptive_batches(state.project)
        ]

    def publish(self, draft: list[RoundReview], now: Publishing) -> None:
        apply_reviews(draft)

    def foresee(self, state: State, draft: list[RoundReview]) -> None:
        for review in draft:
            state.snapshot = state.snapshot.with_round(review)
