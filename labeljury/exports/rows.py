"""The rows of the tables, in chunks whose size does not grow with the project."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from django.db.models import Count, Model, Q, QuerySet
from django.db.models.functions import Coalesce

from aggregation.labels.model_answers import read_model_answers
from annotation.db.chunks import in_chunks
from annotation.models import (
    Audio,
    Judgment,
    KnownAnswer,
    Pair,
    Project,
    Scheme,
    Speech,
    TextCorrection,
    Unit,
)
from annotation.serving.annulments import VERSION_JUDGED, WITHDRAWN
from annotation.serving.evidence import EvidenceSpan, evidence_spans
from annotation.snapshots.frames import ABSENT, frame_of
from annotation.task.definition import Task
from labeljury.exports.files import AUDIO
from labeljury.exports.given_answers import every_answer
from labeljury.exports.request import ExportRequest
from labeljury.exports.results import Results
from labeljury.exports.schemas import EVIDENCE_TIMES
from labeljury.exports.splits import split_speeches
from labeljury.models import TableBlock
from quality.scoring.group_work import names_in
from quality.scoring.verdicts import Verdict

CHUNK_JUDGMENTS, CHUNK_SPEECHES, CHUNK_SENTENCES = 2500, 450, 2000


@dataclass(frozen=True)
class Dataset:
    """Read it inside one `consistent_read`."""

    project: Project
    request: ExportRequest
    results: Results

    @property
    def task(self) -> Task:
        return self.project.task

    @cached_property
    def has_contexts(self) -> bool:
        return self.project.speeches.exclude(context="").exists()

    @cached_property
    def has_notes(self) -> bool:
        return Pair.objects.filter(speech__project=self.project).exclude(note="").exists()

    @cached_property
    def has_timings(self) -> bool:
        """Evidence on a former text keeps its times, though the corrected one has lost them."""
        timed = Q(cues__isnull=False) | Q(corrections__former_spans__has_key="cues")
        return self.project.speeches.filter(timed).exists()

    @cached_property
    def advice(self) -> pd.DataFrame | None:
        """The `advice_table`, if models advised the labels."""
        return next(filter(len, self.results.blocks_of(TableBlock.Table.ADVICE)), None)

    def labels(self, split: str = "") -> Iterator[pd.DataFrame]:
        for rows in self._of_pairs(TableBlock.Table.LABELS):
            # For the card. A pair that was judged by its sentences has no votes of its own.
            votes = rows[[f"n_{key}" for key in self.task.answer_keys]].sum(axis="columns")
            rows["votes"] = votes.where(rows["scheme"] == Scheme.SPEECH, 0)
            if self.request.splits:
                rows["split"] = rows["speech"].map(self._split_of)
            yield rows[rows["split"] == split] if split else rows

    def sentences(self) -> Iterator[pd.DataFrame]:
        for block in self._of_pairs(TableBlock.Table.SENTENCES):
            if coarse := self.task.any_positive:
                block[f"p_{coarse.key}"] = 1 - block[f"p_{self.task.absent_key}"]
            for start in range(0, len(block), CHUNK_SENTENCES):
                rows = block.iloc[start : start + CHUNK_SENTENCES]
                speeches = Speech.objects.only("text").in_bulk(set(rows["speech"].tolist()))
                places = rows[["speech", "sentence_start", "sentence_end"]].to_numpy().tolist()
                yield rows.assign(sentence=[speeches[of].text[at:end] for of, at, end in places])

    def _of_pairs(self, table: str) -> Iterator[pd.DataFrame]:
        for block in filter(len, self.results.blocks_of(table)):
            pairs = _by_id(
                Pair,
                block["pair"],
                speech=("speech", "id"),
                claim_id=("claim_key", "str"),
                claim=("claim", "str"),
                note=("note", "str"),
            )
            speeches = _by_id(
                Speech, pairs["speech"], speech_id=("key", "str"), topic=("topic", "str")
            )
            rows = block.join(pairs.join(speeches, on="speech"), on="pair")
            rows[self.task.positive_name] = ~rows["label"].isin(self.task.negative_keys)
            yield rows

    @cached_property
    def _split_of(self) -> dict[int, str]:
        pairs: Counter[int] = Counter()
        for rows in self._of_pairs(TableBlock.Table.LABELS):
            pairs.update(rows["speech"].tolist())
        return split_speeches(self.project.speeches.all(), pairs)

    def answers(self) -> Iterator[pd.DataFrame]:
        return map(self._answers_about, _speeches_in_chunks(self.judgments))

    @property
    def judgments(self) -> QuerySet[Judgment]:
        return Judgment.objects.filter(unit__batch__in=list(self._batch_names))

    @cached_property
    def has_own_work(self) -> bool:
        """Some of it was done on this server."""
        return self.judgments.filter(unit__batch__imported=False).exists()

    def _answers_about(self, speech_ids: Sequence[int]) -> pd.DataFrame:
        """By speech and then by time. Only an answer about the same speech supersedes one."""
        snapshot = self.results.snapshot_of(speech_ids)
        judgments, answers = every_answer(snapshot)
        for column in ("pair", "test", "sentence_start", "sentence_end"):
            answers[column] = snapshot.asked(column, answers)
        is_in_quiz = (judgments["kind"] == Unit.Kind.TEST).to_numpy()[answers["row"]]
        judgments = self._described(judgments, speech_ids)
        rows = judgments.take(answers["row"].to_numpy()).reset_index(drop=True)

        def keys(claims: QuerySet[Pair] | QuerySet[KnownAnswer], column: str) -> "pd.Series[str]":
            ours = claims.filter(speech__in=speech_ids)
            found = frame_of(ours, id=("pk", "id"), key=("claim_key", "str")).set_index("id")
            return found["key"].reindex(answers[column]).reset_index(drop=True)

        reason = rows["exclusion"].mask(answers["superseded"], "superseded")
        return rows.assign(
            claim_id=keys(Pair.objects.all(), "pair").fillna(
                keys(KnownAnswer.objects.all(), "test")
            ),
            pair=answers["pair"],
            label=_keys_of(answers["label"], self.task),
            is_test=is_in_quiz | (answers["test"] != ABSENT),
            **answers.filter(like="sentence_").astype("Int64").replace(ABSENT, pd.NA),
            known_answer=_keys_of(answers["known"], self.task),
            counted=reason == "",
            reason=reason,
        )

    def _described(self, judgments: pd.DataFrame, speech_ids: Sequence[int]) -> pd.DataFrame:
        keys = dict(Speech.objects.filter(pk__in=speech_ids).values_list("pk", "key"))
        judged = Judgment.objects.filter(unit__speech__in=speech_ids, unit__speech__version__gt=1)
        versions = dict(judged.values_list("pk", Coalesce(VERSION_JUDGED, "unit__speech__version")))
        return judgments.drop(columns=["answers", "kind", "scheme"]).assign(
            batch=judgments["batch"].map(self._batch_names),
            speech_id=judgments["speech"].map(keys),
            text_version=judgments["judgment"].map(versions).fillna(1).astype("int64"),
            annotator=judgments["member"].map(self._names),
            # For imported votes only the time of loading is known, which would mislead.
            submitted_at=judgments["submitted_at"].mask(judgments["imported"]),
            **judgments.filter(like="seconds").round(3),
        )

    def evidence(self) -> Iterator[pd.DataFrame]:
        marked = self.judgments.filter(evidence__isnull=False, unit__speech__withdrawn_at=None)
        speeches = marked.values("unit__speech")
        for speech_ids in _speeches_in_chunks(self.judgments.filter(unit__speech__in=speeches)):
            found = evidence_spans(self.project.task, marked.filter(unit__speech__in=speech_ids))
            spans = pd.DataFrame(list(found), columns=list(EvidenceSpan._fields))
            times = [column.name for column in EVIDENCE_TIMES]
            spans = spans[["judgment", "claim_id", "start", "end", "sentence", *times]].rename(
                columns={"start": "sentence_start", "end": "sentence_end"}
            )
            answers = self._answers_about(speech_ids).drop(
                columns=["sentence_start", "sentence_end"]
            )
            # The evidence is that of the latest answers, not of those that they amended.
            yield answers[~answers["is_amended"] & (answers["reason"] != WITHDRAWN)].merge(
                spans, on=["judgment", "claim_id"]
            )

    def annotators(self) -> Iterator[pd.DataFrame]:
        measures = ("units", "kappa", "max_kappa", "test_failure", "accept_rate", "mean_seconds")
        rows = [
            {
                "annotator": self._names[verdict.score.member_id],
                "audience": verdict.score.audience,
                "level": verdict.level,
                "paper_level": verdict.score.paper_level,
                "reasons": self._reasons(verdict),
                **{name: getattr(verdict.score, name) for name in measures},
                "shared_ip": verdict.score.shared_ip,
                "set_aside": bool(verdict.exclusion),
                "consensus_kappa": verdict.score.consensus_kappa,
                "median_seconds": verdict.score.median_seconds,
                "quiz_accuracy": verdict.score.quiz_accuracy,
                "ring": verdict.score.ring,
                "suspected": verdict.score.suspected,
                "skip_rate": verdict.score.skip_rate,
            }
            for verdict in self.results.verdicts
        ]
        if rows:
            yield pd.DataFrame(rows).sort_values(["annotator", "audience"])

    def _reasons(self, verdict: Verdict) -> str:
        reasons = verdict.reasons(self._names)
        # An override's note stays out: it is free text, and may well name people.
        return "; ".join([*reasons, "set by an admin"] if verdict.override else reasons)

    def speeches(self) -> Iterator[pd.DataFrame]:
        ids = list(self.request.speeches(self.project).values_list("pk", flat=True))
        for chunk in in_chunks(ids, CHUNK_SPEECHES):
            speeches = Speech.objects.filter(pk__in=chunk).select_related("audio").order_by("pk")
            yield pd.DataFrame(
                {
                    "speech_id": speech.key,
                    "topic": speech.topic,
                    "stance": speech.stance,
                    "text": speech.text,
                    "context": speech.context,
                    "split": self._split_of[speech.pk] if self.request.splits else None,
                    "audio": f"{AUDIO}{speech.audio}" if speech.audio else None,
                }
                for speech in speeches
            )

    @property
    def text_corrections(self) -> QuerySet[TextCorrection]:
        """What is withdrawn stays out, with its former texts."""
        speeches = self.request.speeches(self.project)
        return self.project.text_corrections.filter(speech__in=speeches, pair__withdrawn_at=None)

    def corrections(self) -> Iterator[pd.DataFrame]:
        corrections = self.text_corrections.order_by("pk")
        for chunk in in_chunks(list(corrections.values_list("pk", flat=True)), CHUNK_SPEECHES):
            yield frame_of(
                corrections.filter(pk__in=chunk),
                speech_id=("speech__key", "str"),
                claim_id=("pair__claim_key", "str"),
                text_version=("version", "int64"),
                part=("part", "str"),
                former_text=("former_text", "str"),
                text=("text", "str"),
                answers_stand=("answers_stand", "bool"),
                corrected_at=("created_at", "time"),
            )

    def model_answers(self) -> Iterator[pd.DataFrame]:
        names = dict(self.project.references.values_list("pk", "name"))
        if not names:
            return
        pairs = Pair.objects.in_use().filter(speech__in=self.request.speeches(self.project))
        for chunk in in_chunks(list(pairs.order_by("pk").values_list("pk", flat=True))):
            answers = read_model_answers(self.project, chunk).sort_values(["pair", "model"])
            if len(answers):
                keys = {"speech_id": ("speech__key", "str"), "claim_id": ("claim_key", "str")}
                yield answers.join(_by_id(Pair, answers["pair"], **keys), on="pair").assign(
                    model=answers["model"].map(names), label=_keys_of(answers["label"], self.task)
                )

    def recordings(self) -> QuerySet[Audio]:
        heard = self.request.speeches(self.project).values("audio")
        return Audio.objects.filter(pk__in=heard).order_by("digest")

    @cached_property
    def _names(self) -> Mapping[int, str]:
        return names_in(self.project, "name" if self.request.identify else "pseudonym")

    @cached_property
    def _batch_names(self) -> Mapping[int, str]:
        return dict(self.request.batches(self.project).values_list("pk", "name"))


def _by_id(model: type[Model], ids: "pd.Series[int]", **columns: tuple[str, str]) -> pd.DataFrame:
    """By id alone: given a project or a join, either database may read a whole table each time."""
    wanted = sorted(ids.unique().tolist())
    # A range is quicker to send and to read, even with some rows to spare.
    is_dense = wanted[-1] - wanted[0] < 2 * len(wanted)
    span = Q(pk__range=(wanted[0], wanted[-1]))
    parts = [span] if is_dense else [Q(pk__in=chunk) for chunk in in_chunks(wanted)]
    return pd.concat(
        frame_of(model._default_manager.filter(part), id=("pk", "id"), **columns) for part in parts
    ).set_index("id")


def _speeches_in_chunks(judgments: QuerySet[Judgment]) -> Iterator[list[int]]:
    chunk: list[int] = []
    size = 0
    by_speech = judgments.values_list("unit__speech").annotate(Count("pk")).order_by("unit__speech")
    for speech, count in list(by_speech):
        chunk.append(speech)
        size += count
        if size >= CHUNK_JUDGMENTS or len(chunk) == CHUNK_SPEECHES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _keys_of(codes: "pd.Series[int]", task: Task) -> "pd.Categorical[str]":
    """`ABSENT` is also pandas' code for a missing value."""
    return pd.Categorical.from_codes(codes, pd.Index(task.answer_keys))
