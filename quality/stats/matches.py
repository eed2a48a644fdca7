"""Decides which pairs of people match closely enough to be suspected, and which to be convicted.

Both go by the posterior odds of the copy test, and by shared mistakes that an admin can look up.
The conditions are this project's own.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from quality.stats.arrays import Codes, Floats
from quality.stats.blocs import vote_weights
from quality.stats.candidates import Candidates, find_candidates
from quality.stats.coded_answers import CodedAnswers
from quality.stats.consensus import Consensus, fit_consensus
from quality.stats.copying import copy_evidence
from quality.stats.difficulty import grade
from quality.stats.kappa import PairwiseKappas
from quality.stats.shared_mistakes import SharedMistakes, shared_mistakes

ODDS_TO_SUSPECT, ODDS_TO_CONVICT = 10, 10_000
# One misleading page, or one shared reading of a rule, gives honest people a handful of mistakes in
# common, whatever the odds say. So a conviction takes this many more than are expected, and an
# overlap of more than a page.
MISTAKES_TO_SUSPECT, EXCESS_TO_CONVICT, OVERLAP_TO_CONVICT = 3, 10, 30
# The count of shared mistakes must also be convincing by itself, since it is what an admin checks.
# It must be this many times the number expected, and significantly more than it.
RATIO_TO_CONVICT, SIGNIFICANCE = 1.5, 0.001
# Two people whose odds of copying are above these go on sharing a vote.
ODDS_TO_SHARE_A_VOTE = 1
MAX_PRIOR_ODDS = 1 / 3
# With a single other opinion, two who agree against it may simply be right.
MIN_OTHER_ANNOTATORS = 2
# In a small group the same few people judge every item, and their slips pass for the pair's. The
# odds are multiplied by n / (n + this), where n is the number of other annotators.
FEW_JUDGES = 8


@dataclass(frozen=True)
class Match:
    """Two people who answer too much alike. `one` is an annotator; `other` may be a reference."""

    one: int
    other: int
    rows: tuple[Codes, Codes]  # These are each one's rows for the items that the two share.
    log_odds: float
    mistakes: SharedMistakes

    @property
    def convicts(self) -> bool:
        """Whether the evidence is strong. A match that does not convict is a suspicion."""
        return bool(
            self.log_odds >= np.log(ODDS_TO_CONVICT)
            and len(self.rows[0]) >= OVERLAP_TO_CONVICT
            and self.mistakes.repeated - self.mistakes.expected >= EXCESS_TO_CONVICT
            and self.mistakes.repeated >= RATIO_TO_CONVICT * self.mistakes.expected
            and self.mistakes.p_value < SIGNIFICANCE
        )


def find_matches(
    answers: CodedAnswers, kappas: PairwiseKappas, associates: Mapping[int, set[int]]
) -> tuple[list[Match], Consensus]:
    """The matches, strongest first, and a consensus in which possible copiers share a vote."""
    candidates = find_candidates(answers, kappas)
    pairs = candidates.pairs
    weight = vote_weights(answers, kappas, candidates, candidates.very_alike)
    if not candidates.rows:
        return [], fit_consensus(answers, weight)
    log_prior_odds = _log_prior_odds(answers, candidates, associates)
    model = grade(fit_consensus(answers, weight))
    log_odds = log_prior_odds + copy_evidence(model, candidates)

    # The test is run again if it changes who shares a vote, since that changes the consensus.
    weight = vote_weights(answers, kappas, candidates, log_odds > np.log(ODDS_TO_SHARE_A_VOTE))
    if not np.array_equal(weight, model.consensus.weight):
        del model  # Frees its memory before the next is fitted.
        model = grade(fit_consensus(answers, weight))
        log_odds = log_prior_odds + copy_evidence(model, candidates)

    n_judges = answers.n_annotators - np.where(pairs.other < answers.n_annotators, 2, 1)
    log_odds -= np.log1p(FEW_JUDGES / n_judges.clip(min=1))
    is_likely = (log_odds >= np.log(ODDS_TO_SUSPECT)) & (n_judges >= MIN_OTHER_ANNOTATORS)
    matches = []
    for pair in np.flatnonzero(is_likely):
        rows = candidates.rows[pair]
        mistakes = shared_mistakes(model, *rows)
        if mistakes.repeated >= max(MISTAKES_TO_SUSPECT, mistakes.expected_of_a_worker):
            one, other = int(pairs.one[pair]), int(pairs.other[pair])
            matches.append(Match(one, other, rows, float(log_odds[pair]), mistakes))
    return sorted(matches, key=lambda match: -match.log_odds), model.consensus


def _log_prior_odds(
    answers: CodedAnswers, candidates: Candidates, associates: Mapping[int, set[int]]
) -> Floats:
    """The chance that a copier's source is this very person, which is their share of the overlap.

    Two people with one network address or one payee start from even odds.
    """
    pairs, overlaps = candidates.pairs, candidates.overlaps
    share = pairs.shared / np.minimum(overlaps[pairs.one], overlaps[pairs.other])
    ids = zip(answers.ids[pairs.one].tolist(), answers.ids[pairs.other].tolist(), strict=True)
    are_associates = [other in associates.get(one, ()) for one, other in ids]
    return np.log(np.where(are_associates, 1, share.clip(max=MAX_PRIOR_ODDS)))
