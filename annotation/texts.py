"""A project's guidelines and consent text: Markdown, kept in versions."""

from dataclasses import dataclass
from functools import lru_cache

from django.db.models import QuerySet
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from annotation import log
from annotation.db.prepared import prepared
from annotation.db.transactions import changing
from annotation.errors import InputError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import Consent, Guidelines, Project
from annotation.task.default_texts import pace_rules
from annotation.task.definition import Task

# With `html` off, markup in the source is escaped, and script addresses never become links.
_MARKDOWN = MarkdownIt("js-default", {"html": False})


@dataclass(frozen=True)
class Series:
    """The versions of one of a project's texts."""

    name: str
    model: type[Guidelines] | type[Consent]
    version_field: str

    def history(self, project: Project) -> QuerySet[Guidelines] | QuerySet[Consent]:
        return self.model.objects.filter(project=project).order_by("-version")

    def publish(
        self, *, project: Project, markdown: str, actor: Actor = COMMAND_LINE
    ) -> Guidelines | Consent:
        """Make this text the current version, unless it already is."""
        markdown = markdown.replace("\r\n", "\n").strip() + "\n"
        if markdown.isspace():
            raise InputError(f"The {self.name} cannot be empty.")
        if "\0" in markdown:
            raise InputError(f"The {self.name} must be plain text. Save the file as UTF-8.")
        with changing(project):
            current = self.history(project).first()
            if current and current.markdown == markdown:
                return current
            version = getattr(project, self.version_field) + 1
            setattr(project, self.version_field, version)
            project.save(update_fields=[self.version_field])
            log.record(project, actor, f"Published the {self.name}", f"version {version}")
            return self.model.objects.create(
                project=project,
                version=version,
                markdown=markdown,
                author=log.account_behind(actor),
            )


GUIDELINES = Series("guidelines", Guidelines, "guidelines_version")
CONSENT = Series("consent text", Consent, "consent_version")


def with_pace_rules(guidelines: str, task: Task) -> str:
    """Those whom the rules bind must be told them, whatever an admin has written."""
    rules = pace_rules(task)
    return guidelines if rules.splitlines()[0] in guidelines else f"{guidelines}\n{rules}"


def guidelines_of(project: Project, version: int | None = None) -> Guidelines:
    return _guidelines(project=project.pk, version=version or project.guidelines_version)[0]


@prepared
def _guidelines(*, project: int, version: int) -> QuerySet[Guidelines]:
    return Guidelines.objects.filter(project=project, version=version)


@lru_cache(maxsize=32)
def render_markdown(markdown: str) -> SafeString:
    """HTML for use under a page's own heading: the text's top headings become `h2`."""
    tokens = _MARKDOWN.parse(markdown)
    headings = [token for token in tokens if token.type.startswith("heading_")]
    shift = 2 - min((int(token.tag[1]) for token in headings), default=2)
    for token in headings:
        token.tag = f"h{min(int(token.tag[1]) + shift, 6)}"
    html: str = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return mark_safe(html)
