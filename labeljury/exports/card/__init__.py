"""The dataset card: a README that Hugging Face reads, with what the ACL checklist asks for.

It holds no name of a release and no time of export, so that equal states give equal cards.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from labeljury.exports.card import contents, method, people, publishing, task
from labeljury.exports.card.contents import summary_of, votes_for_a_pair
from labeljury.exports.card.front_matter import front_matter
from labeljury.exports.card.markdown import plain
from labeljury.exports.rows import Dataset
from labeljury.exports.tables import Table

__all__ = ["Card", "card_of", "summary_of", "votes_for_a_pair"]


@dataclass(frozen=True)
class Card:
    opening: list[str]
    warnings: list[str]
    scope: list[str]
    sections: dict[str, list[str]]  # Paragraphs of Markdown, by heading.

    def section(self, heading: str) -> str:
        return "\n\n".join([f"## {heading}", *self.sections[heading]])

    def __str__(self) -> str:
        blocks = [*self.opening, *self.warnings, *self.scope, *map(self.section, self.sections)]
        return "\n\n".join(blocks) + "\n"


def card_of(dataset: Dataset, tables: Mapping[str, Table]) -> Card:
    request = dataset.request
    sections = {
        "Task": task.described(dataset.task),
        "Files": contents.files(dataset, tables),
        "Labels": contents.labels(dataset.task, tables["labels"]),
        "Method": method.method(dataset),
        "Agreement": method.agreement(dataset),
        "Audit": method.spot_checks(dataset),
        "Annotators and exclusions": people.exclusions(dataset, tables["answers"]),
        "Pay": people.pay(dataset),
        "Guidelines": people.guidelines(dataset),
        "Consent": people.consent(dataset),
        "Columns": contents.columns(tables),
        "For the authors to add": publishing.for_the_authors(request),
    }
    title = f"# {plain(dataset.project.title)}"
    return Card(
        opening=[front_matter(dataset, tables), title, plain(summary_of(dataset.task, tables))],
        warnings=list(people.warnings(dataset)),
        scope=[*contents.scope(dataset), *publishing.imprint(request)],
        sections={heading: list(paragraphs) for heading, paragraphs in sections.items()},
    )
