"""What a model has said of a passage, and the code that it cited."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, get_args

import msgspec

Verified = Literal["false", "outdated", "unsure", "holds"]
VERIFIED: tuple[Verified, ...] = get_args(Verified)
"""The worst first."""
Which = Literal["due", "lost", "all"]
"""The passages to verify. Due is what is new, changed or has lost a proof."""
DISPROVED, PROOF_LOST = "disproved", "proof-lost"
PROOFS_FILE = ".brain-proofs.jsonl"


class Loss(msgspec.Struct, frozen=True, omit_defaults=True):
    """How a proof has stopped holding."""

    problem: str
    now: str = ""
    """The code that stands where the quote did, if any is like it."""
    commit: str | None = None
    date: datetime | None = None
    subject: str | None = None
    is_uncommitted: bool = False


class Proof(msgspec.Struct, frozen=True, omit_defaults=True):
    """One check on code: a `quote` in a file, a `path`, an `absent` path, or a `glob` with `count` paths."""

    path: str = ""
    quote: str = ""
    absent: str = ""
    glob: str = ""
    count: int | None = None
    line: int | None = None
    """Where the quote stood when it was last tested, from 1."""
    origin: str = ""
    """The path that was cited, if the file has been renamed since. Another branch may still have it."""
    loss: Loss | None = None

    @property
    def cited(self) -> str:
        return self.path or self.absent or self.glob

    @property
    def bare(self) -> "Proof":
        """The proof without what its tests have noted."""
        return Proof(self.path, self.quote, self.absent, self.glob, self.count)


class Claim(msgspec.Struct, frozen=True, omit_defaults=True):
    says: str
    """The words of the passage that make the claim."""
    verdict: Literal["holds", "false", "unsure"]
    reason: str = ""
    rewrite: str | None = None
    """What should stand in place of `says`."""
    proof: tuple[Proof, ...] = ()
    sentence: str = ""
    """The digest of the sentence around `says`. A false claim outlives an edit of other sentences."""

    @property
    def state(self) -> Verified:
        return "outdated" if any(one.loss for one in self.proof) else self.verdict

    def row_in(self, text: str) -> int:
        """The line of its passage on which it starts, from 0."""
        return text.count("\n", 0, text.find(self.says))


def worst(claims: Iterable[Claim]) -> Verified | None:
    states = {claim.state for claim in claims}
    return next((one for one in VERIFIED if one in states), None)


class Verification(msgspec.Struct, frozen=True, omit_defaults=True):
    """The claims of one memory. It has none if the memory claims nothing about the code."""

    id: str
    """The memory's id."""
    passage: str
    """The `fingerprint` of the memory when it was verified."""
    said_by: str
    """The program, or the name of the shared file."""
    claims: tuple[Claim, ...] = ()
    entry: str = ""
    """The digest of the shared file's line for this passage, when that was last read."""


class Excerpt(msgspec.Struct, frozen=True):
    """A proof's quote with the lines around it, without secrets."""

    file: str
    """The absolute path."""
    first_line: int
    text: str
    start: int
    end: int
    """With `start`, where the quote stands in `text`."""
