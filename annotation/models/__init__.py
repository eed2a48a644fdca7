from annotation.models.accounts import AccessLink, Account, Attempt, Token
from annotation.models.batches import (
    Audience,
    Batch,
    Bookmark,
    EarlierVoter,
    Question,
    Scheme,
    SentenceChoice,
    Unit,
)
from annotation.models.content import (
    Audio,
    KnownAnswer,
    Pair,
    Reference,
    ReferenceAnswer,
    Speech,
    Stance,
    TextCorrection,
    TopicClaim,
)
from annotation.models.feedback import Announcement, Feedback
from annotation.models.invitations import Invitation
from annotation.models.jobs import Job
from annotation.models.leftovers import Leftover
from annotation.models.log import LogEntry
from annotation.models.projects import Member, Project, Role
from annotation.models.receipts import Receipt
from annotation.models.revisions import Revision, Subject
from annotation.models.studies import ChannelGroup, ProlificToken, Study, StudySession
from annotation.models.texts import Acceptance, Consent, Guidelines
from annotation.models.uploads import Upload
from annotation.models.work import (
    Address,
    Assignment,
    Exclusion,
    Household,
    Judgment,
    SupersededJudgment,
)

__all__ = [
    "Acceptance",
    "AccessLink",
    "Account",
    "Address",
    "Announcement",
    "Assignment",
    "Attempt",
    "Audience",
    "Audio",
    "Batch",
    "Bookmark",
    "ChannelGroup",
    "Consent",
    "EarlierVoter",
    "Exclusion",
    "Feedback",
    "Guidelines",
    "Household",
    "Invitation",
    "Job",
    "Judgment",
    "KnownAnswer",
    "Leftover",
    "LogEntry",
    "Member",
    "Pair",
    "Project",
    "ProlificToken",
    "Question",
    "Receipt",
    "Reference",
    "ReferenceAnswer",
    "Revision",
    "Role",
    "Scheme",
    "SentenceChoice",
    "Speech",
    "Stance",
    "Study",
    "StudySession",
    "Subject",
    "SupersededJudgment",
    "TextCorrection",
    "Token",
    "TopicClaim",
    "Unit",
    "Upload",
]
