"""The console's menu."""

from dataclasses import dataclass

from django.urls import reverse

from annotation.people.access import Access, Right

# Group -> caption, route and the right that the route takes.
MENU = {
    "": [("Overview", "project", Right.READ)],
    "Task": [
        ("Task", "task", Right.MANAGE),
        ("Speeches", "speeches", Right.READ),
        ("Uploads", "uploads", Right.READ),
        ("Tests", "tests", Right.MANAGE),
        ("Guidelines", "guidelines", Right.MANAGE),
        ("Batches", "batches", Right.MANAGE),
    ],
    "People": [
        ("Annotators", "annotators", Right.READ),
        ("Channel", "channel", Right.MANAGE),
        ("Inbox", "inbox", Right.MANAGE),
        ("Pay", "pay", Right.MANAGE),
        ("Members", "members", Right.MANAGE),
        ("Invitations", "invitations", Right.MANAGE),
        ("Prolific", "studies", Right.MANAGE),
    ],
    "Results": [
        ("Agreement", "report", Right.READ),
        ("Models", "models", Right.READ),
        ("Hard cases", "hard-cases", Right.READ),
        ("Adjudication", "adjudication", Right.RULE),
        ("Schemes", "schemes", Right.READ),
        ("Releases", "releases", Right.READ),
    ],
    "Project": [
        ("Consent", "consent", Right.MANAGE),
        ("Settings", "settings", Right.MANAGE),
        ("Log", "log", Right.MANAGE),
        ("Status", "status", Right.MANAGE),
    ],
}


@dataclass(frozen=True)
class Link:
    caption: str
    url: str
    is_current: bool


def menu_for(access: Access, path: str) -> list[tuple[str, list[Link]]]:
    home = access.project.get_absolute_url()

    def link(caption: str, route: str) -> Link:
        url = reverse(route, args=[access.project.slug])
        return Link(caption, url, path == url or (url != home and path.startswith(url)))

    def is_offered(route: str, right: Right) -> bool:
        has_meaning = route != "schemes" or access.project.task.absent_key is not None
        return has_meaning and right in access.rights

    groups = [
        (group, [link(text, route) for text, route, right in pages if is_offered(route, right)])
        for group, pages in MENU.items()
    ]
    if access.annotates:
        groups[0][1].append(link("Your work", "work"))
    return [(group, links) for group, links in groups if links]
