"""Filing duplicates. Only texts that surely say the same form a cluster, since a merge keeps just one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec.structs import replace

from brain_tui.curation.core import Core, findings
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.model.vocabulary import STATUSES

Pairs = Sequence[tuple[Memory, Memory, str]]
"""The older memory, the newer, and the reason."""
_DOUBTS_EACH = 2


def best(memories: Iterable[Memory]) -> Memory:
    """The one to keep of several that say the same: vouched for, fullest, most used, oldest."""
    return min(
        memories,
        key=lambda m: (
            -STATUSES.index(m.status),
            -len(m.content.split()),
            -m.frequency - m.recalls,
            m.created,
        ),
    )


def file(core: Core, certain: Pairs, doubtful: Pairs, now: datetime) -> None:
    """File sure duplicates as clusters, and doubtful ones in pairs, since likeness is not transitive."""
    # Before anything is filed, while the look-up of findings by memory is still cached.
    certain, doubtful = (
        [pair for pair in pairs if not findings.was_dismissed(core, "duplicate", *pair[:2])]
        for pairs in (certain, doubtful)
    )
    keepers = _file_clusters(core, certain, now)
    doubts: Counter[str] = Counter()
    filed, made = set(), []
    for old, new, reason in doubtful:
        two = [keepers.get(memory.id, memory) for memory in (old, new)]
        ids = frozenset(memory.id for memory in two)
        if len(ids) < 2 or ids in filed or any(doubts[name] >= _DOUBTS_EACH for name in ids):
            continue
        filed.add(ids)
        doubts.update(ids)
        made.append(findings.make("duplicate", sorted(two, key=lambda memory: memory.created), reason, now))
    for finding in made:
        findings.file(core, finding)


def _file_clusters(core: Core, pairs: Pairs, now: datetime) -> dict[str, Memory]:
    """Join the pairs and the open clusters that they touch. Gives the best of each member's cluster."""
    clusters: dict[str, dict[str, Memory]] = {}
    reasons: dict[str, str] = {}
    absorbed: dict[str, Finding] = {}

    def join(one: Memory, other: Memory, reason: str) -> None:
        small, large = sorted((clusters.setdefault(m.id, {m.id: m}) for m in (one, other)), key=len)
        if small is not large:
            large.update(small)
            clusters.update(dict.fromkeys(small, large))
        reasons.setdefault(one.id, reason)
        reasons.setdefault(other.id, reason)

    for one, other, reason in pairs:
        join(one, other, reason)
    for finding in {f.id: f for memory_id in clusters for f in findings.about(core, memory_id)}.values():
        if finding.certain and not finding.dismissed and (known := findings.members(core, finding, now)):
            absorbed[finding.id] = finding
            for memory in known[1:]:
                join(known[0], memory, finding.reason)
    place = {memory_id: number for number, memory_id in enumerate(reasons)}
    keepers, made = {}, []
    for cluster in {id(cluster): cluster for cluster in clusters.values()}.values():
        group = sorted(cluster.values(), key=lambda memory: (memory.created, place[memory.id]))
        why = {reasons[memory.id] for memory in group}
        reason = why.pop() if len(why) == 1 else "they say the same, some in other words"
        made.append(replace(findings.make("duplicate", group, reason, now), certain=True))
        keepers.update(dict.fromkeys(cluster, best(group)))
    for finding in made:
        absorbed.pop(findings.file(core, finding).id, None)
    core.store.findings.remove(*absorbed)
    return keepers
