"""Changes a project's task, unless that would alter the meaning of what is stored."""

import unicodedata
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from aggregation.models import SpotCheck
from annotation import log
from annotation.db.transactions import changing
from annotation.errors import ConflictError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import KnownAnswer, Project
from annotation.task.checks import folded, key_for
from annotation.task.definition import Task
from annotation.task.language_codes import about_translation
from annotation.task.translating import in_language
from labeljury.projects.following_texts import texts_following
from labeljury.projects.settings import adopt_task, limits_on_tests, spell


@dataclass(frozen=True)
class Locks:
    """Why each part of a task can no longer change, as a clause. Empty where it still can."""

    labels: str = ""
    question: str = ""


def locks_of(project: Project) -> Locks:
    # Drafts need a batch, so they need no line of their own.
    users = {
        "judgments": project.judgments.all(),
        "batches": project.batches.all(),
        "known answers": KnownAnswer.objects.filter(speech__project=project),
        "rulings": project.rulings.all(),
        "a model's answers": project.references.all(),
        "spot checks": SpotCheck.objects.filter(project=project),
    }
    stored = [name for name, rows in users.items() if rows.exists()]
    if not stored and project.pair_labels.exists():
        # What they came from has just been taken back.
        stored = ["results from before its next refresh"]
    return Locks(
        labels=f"the project has {_listed(stored)} that use them" if stored else "",
        question="the project's judgments answer it" if "judgments" in stored else "",
    )


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def change_task(*, project: Project, task: Task, actor: Actor = COMMAND_LINE) -> list[str]:
    """Returns what the admin should know of the change, in sentences.

    An assignment keeps the language that its sentences were numbered in, so no mark moves. A load
    or a batch that is being planned compares the task under this lock, and plans again.
    """
    with changing(project):
        former = project.task
        if task == former:
            return []
        if refusals := list(_refusals(former, task, locks_of(project))):
            raise ConflictError("\n".join(refusals))
        log.record(project, actor, "Changed the task", "; ".join(_differences(former, task)))
        with texts_following(project, actor) as notes:
            adopt_task(project, task)
            project.save(update_fields=["task_json", "labels", *limits_on_tests(task)])
    return notes + (about_translation(task.language) if task.language != former.language else [])


def _refusals(former: Task, task: Task, locks: Locks) -> Iterator[str]:
    as_translated = in_language(former, task.language)
    if locks.labels and (change := _change_of_labels(former, as_translated, task)):
        yield (
            f"The labels cannot change their meaning, because {locks.labels}. {change} "
            "Captions and help can still be reworded. For other labels, make a copy of the project."
        )
    questions = (_wording(former.question), _wording(as_translated.question))
    if locks.question and _wording(task.question) not in questions:
        yield (
            f"The question cannot change, because {locks.question}: “{former.question}” Only its "
            "case, spacing and punctuation can. For another question, make a copy of the project."
        )


def _change_of_labels(former: Task, as_translated: Task, task: Task) -> str:
    if task.keys != former.keys:
        keys = f"Their keys are {', '.join(former.keys)}, and would be {', '.join(task.keys)}."
        return " ".join([keys, *_keys_to_state(former, task)])
    if task.positive_keys != former.positive_keys:
        now, then = (", ".join(one.positive_keys) or "none" for one in (former, task))
        return f"The positive ones are {now}, and would be {then}."
    for label in task.labels:
        owners = _labels_captioned(label.caption, former, as_translated)
        if owners and label.key not in owners:
            return f'“{label.caption}” is the caption of "{owners[0]}", and not of "{label.key}".'
    return ""


def _keys_to_state(former: Task, task: Task) -> Iterator[str]:
    """A label that states no key takes one from its caption, and so loses it to a rewording."""
    if len(task.labels) != len(former.labels):
        return
    for old, new in zip(former.labels, task.labels, strict=True):
        is_replaced = old.key not in task.keys and new.key not in former.keys
        if is_replaced and new.key == key_for(new.caption):
            yield (
                f"If “{new.caption}” stands for the stored label “{old.caption}”, "
                f'add key = "{old.key}" to that label.'
            )


def _labels_captioned(caption: str, *tasks: Task) -> list[str]:
    """Punctuation tells labels apart only where they have it: A- is not A, but Yes! is Yes."""
    labels = [label for task in tasks for label in task.labels]
    exactly = [label.key for label in labels if folded(label.caption) == folded(caption)]
    return exactly or [one.key for one in labels if _wording(one.caption) == _wording(caption)]


def _wording(text: str) -> str:
    """Without case, spacing and punctuation."""
    return "".join(one for one in folded(text) if unicodedata.category(one)[0] not in "PZC")


def _differences(former: Task, task: Task) -> Iterator[str]:
    before, after = _flat(former), _flat(task)
    for name, value in after.items():
        if before.get(name, "") != value:
            yield f"{name}: “{before.get(name, '')}” to “{value}”"


def _flat(task: Task) -> dict[str, str]:
    values = asdict(task) | {"labels": ", ".join(task.keys)}
    values["positive"] = ", ".join(task.positive_keys)
    for label in task.labels:
        values |= {f"caption of {label.key}": label.caption, f"help of {label.key}": label.help}
    return {name: spell(value) for name, value in values.items()}
