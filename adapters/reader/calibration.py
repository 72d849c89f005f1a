"""How likely a candidate is to be right, by a logistic model of its grounds that was fitted on turns set aside."""

import math
from collections.abc import Sequence

import msgspec

from adapters.reader.candidates import Candidate, Grounds
from memory.facts.relations import relations_where

KINDS = ("person", "open", "taste", "wish", "change", "named")
FEATURES = len(KINDS) + len(Grounds._fields) + 2
_USUAL_TOKENS = 20
_LENIENCE = 0.12
_COSTLY = relations_where(lambda relation: relation.costly_to_miss)


class Calibration(msgspec.Struct, frozen=True):
    weights: Sequence[float]
    least: float
    """A candidate that is less likely is dropped."""

    def least_for(self, candidate: Candidate) -> float:
        """Less where a miss is costly, and where the fact is stored as a guess anyway."""
        claim = candidate.claim
        is_wanted = candidate.kind == "change" or claim.relation in _COSTLY or claim.mechanism == "inferential"
        return self.least - _LENIENCE * is_wanted

    def probability(self, candidate: Candidate) -> float:
        return 1 / (1 + math.exp(-sum(map(float.__mul__, self.weights, features(candidate)))))


def features(candidate: Candidate) -> list[float]:
    shares = [min(max(share, 0.01), 1) for share in candidate.grounds]
    return [
        *(float(candidate.kind == kind) for kind in KINDS),
        *(math.log(1.01 - share) for share in shares),
        math.log(math.prod(shares)),
        math.log(candidate.tokens / _USUAL_TOKENS),
    ]
