"""The texts that a project starts with, in Markdown and in its task's language."""

from collections.abc import Iterable, Iterator, Sequence

from django.utils.translation import gettext as _

from annotation.languages import speaking
from annotation.task import guides
from annotation.task.definition import ALL_LABELS, YES_OR_NO, Task, TaskLabel
from annotation.task.translating import has_papers_words, shipped_name_of
from annotation.wording import as_markdown


def default_guidelines(task: Task, label_set: str = ALL_LABELS) -> str:
    """They explain the choices that the label set offers. `pace_rules` are their last part."""
    with speaking(task.language):
        guide = _guide_to(task, label_set)
        offered = _offered(task, label_set)
        broken = _(
            "If the text or the audio is broken, report it and skip the unit rather than guess."
        )
        return _document(
            "## " + _("Your task"),
            *guide.purpose,
            *_answers(offered, guide),
            *(_examples(offered, guide.worked) if guide.worked else ()),
            "## " + _("When in doubt"),
            _bullets([*guide.advice, broken]),
            "## " + _("What is recorded"),
            _recorded_in_short(task),
            pace_rules(task).strip(),
        )


def _guide_to(task: Task, label_set: str) -> guides.Guide:
    """Any edit of a shipped task's words might make its examples wrong, so they go."""
    name = shipped_name_of(task)
    if name == "claims" and label_set == YES_OR_NO:
        return guides.claims_mentioned_or_not()
    if name:
        return guides.GUIDES[name]()
    return guides.Guide(
        purpose=[
            _(
                "Read or listen to the whole text. Then choose one answer for each item in the "
                "list, under this heading:"
            ),
            f"> **{as_markdown(task.question)}**",
        ],
        advice=[
            _("Go by the text in front of you, and look nothing up."),
            _("Where an item has a note, read it before you answer."),
            _("Judge each item alone. Any number of them may have the same answer."),
        ],
    )


def _offered(task: Task, label_set: str) -> Sequence[TaskLabel]:
    if label_set != YES_OR_NO or not task.has_papers_labels:
        return task.labels
    assert task.any_positive
    either = " / ".join(label.help for label in task.labels if label.positive and label.help)
    return [TaskLabel(task.any_positive.key, _("Mentioned"), either), task.labels[-1]]


def _answers(labels: Sequence[TaskLabel], guide: guides.Guide) -> Iterator[str]:
    headings = {2: _("The two answers"), 3: _("The three answers")}
    yield "## " + headings.get(len(labels), _("The answers"))
    rows = [(_bold(one), guide.occasions.get(one.key, as_markdown(one.help))) for one in labels]
    if all(occasion for _caption, occasion in rows):
        yield _table([_("Answer"), _("Choose it when")], rows)
    else:
        yield _bullets(": ".join(filter(None, row)) for row in rows)


def _examples(labels: Sequence[TaskLabel], worked: guides.Worked) -> Iterator[str]:
    captions = {label.key: _bold(label) for label in labels}
    yield "## " + _("Worked examples")
    yield worked.lead_in
    yield f"> {worked.text}"
    rows = [(claim, captions[key], why) for claim, key, why in worked.examples]
    yield _table([worked.claim_heading, _("Answer"), _("Why")], rows)


def _recorded_in_short(task: Task) -> str:
    if has_papers_words(task):
        return _(
            "With each unit we keep your answers, how long you took, how long you were active on "
            "the page, and your network address. Some claims have known answers, and work is "
            "compared between annotators. Please work alone, and take the time that the speech "
            "needs."
        )
    return _(
        "With each unit we keep your answers, how long you took, how long you were active on the "
        "page, and your network address. Some items have known answers, and work is compared "
        "between annotators. Please work alone, and take the time that the text needs."
    )


def pace_rules(task: Task) -> str:
    with speaking(task.language):
        if has_papers_words(task):
            take_time = _("Take the time to read or hear each speech.")
        else:
            take_time = _("Take the time to read or hear each text.")
        rushing = _(
            "If 3 of your last 20 units arrive sooner than anyone could have done that, your work "
            "is paused until an admin has looked. Work that is rushed throughout can also be left "
            "out of the results. Reading quickly is fine; skimming is not."
        )
        skips = _(
            "You start with 3 skips, and earn another for every 5 units that you submit. If you "
            "skip because something is broken, say so, and an admin can give the skip back."
        )
        waiting = _(
            "While you are new, you may be asked to wait a few minutes for your first units to be "
            "checked."
        )
        return _document(
            "## " + _("Pace and skips"),
            _(
                "These rules hold unless the project has turned its quality checks off. They do "
                "not apply to experts."
            ),
            _bullets([f"{take_time} {rushing}", skips, waiting]),
        )


def default_consent(task: Task) -> str:
    """It quotes nothing of the task, so that a new caption asks nobody to agree again."""
    with speaking(task.language):
        if has_papers_words(task):
            work = _("You will read or listen to speeches, and say which claims each one makes.")
            tests = _("Some claims have known answers, and you will not always be told which.")
        else:
            work = _("You will read or listen to texts, and answer questions about each one.")
            tests = _("Some items have known answers, and you will not always be told which.")
        voluntary = _(
            "Taking part is voluntary. You can stop at any time, also in the middle of a unit, and "
            "you can skip a limited number of units."
        )
        checks = _(
            "They, and how your answers compare with other people's, are used to check quality. "
            "Work that fails those checks is left out of the results and can end your access, and "
            "you can ask an admin to look at that again. Use one account, work alone, and do not "
            "use a language model."
        )
        return _document(
            "# " + _("Taking part"),
            f"{work} {voluntary}",
            _(
                "Your answers may be published for research under a pseudonym. Your name and "
                "network address are seen only by this project's admins, and are never published. "
                "To withdraw, or to have your name erased, ask an admin."
            ),
            f"{tests} {checks}",
        )


def notice_of_recording(task: Task) -> str:
    with speaking(task.language):
        if has_papers_words(task):
            copied = _("How many characters of the speech you copied, but not which.")
        else:
            copied = _("How many characters of the text you copied, but not which.")
        recorded = [
            _("Your answers, and when you opened and submitted each unit."),
            _(
                "The network address that you work from. After a time it is replaced by a code, "
                "which shows only whether two people used the same one."
            ),
            _(
                "How long the page was in use, how long you were away from its tab, and how long "
                "the audio played."
            ),
            copied,
        ]
        return _document(
            "# " + _("What is recorded"),
            _bullets(recorded),
            _("The last two only give admins context. Nobody is excluded for them."),
        )


def _bold(label: TaskLabel) -> str:
    return f"**{as_markdown(label.caption)}**"


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *rest = (f"| {' | '.join(cells)} |" for cells in [header, *rows])
    return "\n".join([first, "|" + "---|" * len(header), *rest])


def _document(*blocks: str) -> str:
    return "\n\n".join(blocks) + "\n"
