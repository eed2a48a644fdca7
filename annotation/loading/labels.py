"""Reads a file's labels as those of the project's task."""

from typing import NamedTuple

from annotation.errors import InputError
from annotation.loading.layouts import YES_OR_NO_COLUMNS
from annotation.tables import Table
from annotation.task.definition import Task

IS_YES = {
    **dict.fromkeys(("true", "yes", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "0", "0.0"), False),
}


class GivenLabel(NamedTuple):
    column: str
    text: str

    def key_under(self, task: Task) -> str:
        """Or raise `InputError` with what is wrong."""
        keys = ", ".join(task.answer_keys)
        if self.column not in YES_OR_NO_COLUMNS:
            if key := task.parse(self.text):
                return key
            raise InputError(f'the {self.column} "{self.text}" is not known. Write one of {keys}.')
        if task.yes_and_no is None:
            raise InputError(
                f"{self.column} does not say which of this task's labels is meant. "
                f"Give a column with one of {keys}."
            )
        if self.text.casefold() not in IS_YES:
            raise InputError(f'{self.column} is "{self.text}". Write true or false.')
        yes, no = task.yes_and_no
        return yes if IS_YES[self.text.casefold()] else no


def label_column(table: Table, usual: str) -> str:
    """The column that a file gives its labels in."""
    return next((name for name in (usual, *YES_OR_NO_COLUMNS) if name in table.frame), usual)
