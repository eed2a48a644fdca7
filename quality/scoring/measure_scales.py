"""An annotator's measures, each placed on a scale beside the project's thresholds."""

from dataclasses import dataclass

from annotation.models import Project
from annotation.serving.reading_time import PAPERS_SECONDS
from annotation.wording import plural
from quality.models import Score


@dataclass(frozen=True)
class MeasureScale:
    name: str
    value: float | None
    form: str  # A format string for the value and the thresholds.
    scale: tuple[float, float]
    least: float | None = None
    most: float | None = None
    note: str = ""

    @property
    def shown(self) -> str:
        return "" if self.value is None else self.form.format(self.value)

    @property
    def wanted(self) -> str:
        if self.least is not None and self.most is not None:
            return f"{self.form.format(self.least)} to {self.form.format(self.most)}"
        bounds = (("at least", self.least), ("at most", self.most))
        return "".join(f"{word} {self.form.format(at)}" for word, at in bounds if at is not None)

    @property
    def is_outside(self) -> bool:
        if self.value is None:
            return False
        is_under = self.least is not None and self.value < self.least
        return is_under or (self.most is not None and self.value > self.most)

    @property
    def percents(self) -> dict[str, float]:
        """Places along the scale: of the value, and of the stretch that the thresholds allow."""
        low, high = self.scale

        def place(value: float | None, otherwise: float) -> float:
            at = otherwise if value is None else value
            return round(100 * min(max((at - low) / (high - low), 0), 1), 1)

        start = place(self.least, low)
        width = round(place(self.most, high) - start, 1)
        return {"value": place(self.value, low), "start": start, "width": width}


def measure_scales_of(score: Score, project: Project) -> list[MeasureScale]:
    kappa, share, seconds = "{:.2f}", "{:.0%}", "{:,.0f} s"
    kappas, shares = (-0.25, 1.0), (0.0, 1.0)
    least_time = PAPERS_SECONDS if score.min_seconds is None else score.min_seconds
    least_rate = project.min_accept_rate if score.min_accept_rate is None else score.min_accept_rate
    times = (0.0, max(5 * least_time, 300))
    hidden = f"{score.hidden_tests_failed} of {score.hidden_tests} hidden tests failed"
    scales = [
        MeasureScale(
            "Kappa with the consensus",
            score.consensus_kappa,
            kappa,
            kappas,
            project.min_kappa,
            note=f"{score.answers:,} answers",
        ),
        MeasureScale(
            "Kappa", score.kappa, kappa, kappas, project.min_kappa, note=f"{score.peers} peers"
        ),
        MeasureScale("Max kappa", score.max_kappa, kappa, kappas, most=project.max_kappa),
        MeasureScale(
            "Test failure",
            score.test_failure,
            share,
            shares,
            most=project.max_test_failure,
            note=hidden,
        ),
        MeasureScale(
            "Accept rate",
            score.accept_rate,
            share,
            shares,
            least_rate,
            project.max_accept_rate,
        ),
        MeasureScale("Median judgment time", score.median_seconds, seconds, times, least_time),
        MeasureScale("Mean judgment time", score.mean_seconds, seconds, times, least_time),
        MeasureScale(
            "Skip rate", score.skip_rate, share, shares, note=plural(score.skips, "skipped unit")
        ),
    ]
    if not project.task.has_positive:
        scales = [scale for scale in scales if scale.name != "Accept rate"]
    if score.quiz_units:
        note = (
            f"{score.quiz_claims_passed} of {score.quiz_claims} claims and "
            f"{score.quiz_units_passed} of {score.quiz_units} whole units right"
        )
        scales.append(
            MeasureScale(
                "Accuracy on test questions",
                score.quiz_accuracy,
                share,
                shares,
                project.min_test_accuracy,
                note=note,
            )
        )
    return scales
