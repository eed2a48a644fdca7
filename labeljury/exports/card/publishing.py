"""The card's account of who publishes the dataset, and of what they have still to say."""

from collections.abc import Iterator

from labeljury.exports.card.markdown import plain
from labeljury.exports.licences import licence_of
from labeljury.exports.request import ExportRequest

CHECKLIST = """\
The [Responsible NLP checklist](https://aclrollingreview.org/responsibleNLPresearch/) also asks for
what labeljury does not record:

- The source and licence of the texts, and the dataset's intended use.
- Whether the texts name people or hold offensive content.
- Where annotators were recruited, their demographics, and whether the pay is adequate there.
- Whether an ethics review board approved the protocol."""


def imprint(request: ExportRequest) -> Iterator[str]:
    if request.is_for_publishing:
        creators = "; ".join(map(plain, [*request.creators, *request.organisations]))
        place = plain(request.url)
        yield f"Created by {creators}, and published at {place} on {request.published}."
    url = licence_of(request.licence, request.licence_url).url
    text = f" ({plain(url)})" if url and url != request.licence else ""
    yield f"Licence: {plain(request.licence) or 'not stated'}{text}."


def for_the_authors(request: ExportRequest) -> Iterator[str]:
    if request.missing:
        yield (
            f"This is a working copy. Croissant requires {request.missing_in_words}, so "
            "`croissant.json` is incomplete. Export again with them to publish."
        )
    yield CHECKLIST
