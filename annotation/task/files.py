"""Task files, which are TOML."""

import tomllib
from dataclasses import asdict
from pathlib import Path

import tomli_w

from annotation.errors import Fault, FileError, InputError
from annotation.languages import ENGLISH
from annotation.tables import read_text
from annotation.task.checks import TaskError, checked_task
from annotation.task.definition import Task
from annotation.task.shipped import SHIPPED
from annotation.task.translating import shipped_in


def task_named(name: str, *, language: str = ENGLISH) -> Task:
    if name not in SHIPPED:
        raise InputError(f'No shipped task is named "{name}". Choose from {", ".join(SHIPPED)}.')
    return shipped_in(name, language)


def read_task(
    file_or_name: str, *, language: str = ENGLISH, encoding: str | None = None
) -> tuple[Task, list[str]]:
    """With warnings about its file. `language` is the project's, which a name does not change."""
    path = Path(file_or_name)
    if file_or_name in SHIPPED or not (path.suffix or len(path.parts) > 1 or path.exists()):
        return task_named(file_or_name, language=language), []
    text, warnings = read_text(path, encoding=encoding)
    try:
        return checked_task(tomllib.loads(text), former_language=language), warnings
    except tomllib.TOMLDecodeError as error:
        messages = [f'is not TOML: {error}. A text needs straight quotes, as in key = "text".']
    except RecursionError:
        messages = ["is nested too deeply to be a task."]
    except TaskError as error:
        messages = [str(fault) for fault in error.faults]
    raise FileError(Fault(path.name, None, message) for message in messages)


def as_toml(task: Task) -> str:
    values = asdict(task)
    # Last, where a reader looks for them.
    labels = values.pop("labels")
    stated = [{key: value for key, value in label.items() if value} for label in labels]
    return tomli_w.dumps(values | {"labels": stated})
