"""Files and frames of votes from anywhere. Nothing here needs Django."""

from aggregation.vote_files.coding import CodedVotes, code_votes, method_for
from aggregation.vote_files.gold import Gold, read_gold
from aggregation.vote_files.reading import VoteFile, read_votes
from aggregation.vote_files.references import References, read_references
from aggregation.vote_files.sources import Source

__all__ = [
    "CodedVotes",
    "Gold",
    "References",
    "Source",
    "VoteFile",
    "code_votes",
    "method_for",
    "read_gold",
    "read_references",
    "read_votes",
]
