"""`.brain-proofs.jsonl`: a checkout's proofs, to be committed. Whoever wrote it is a stranger."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from brain_tui.checks.proofs.code import Code, Refused
from brain_tui.curation.proofs.claims import claim_from
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory
from brain_tui.model.proofs import PROOFS_FILE, Proof, Verification
from brain_tui.model.results import count
from brain_tui.repository.naming import real
from brain_tui.sources import files
from brain_tui.text.secrets import redact

_LARGEST = 16 * 2**20
Key = tuple[str, str]
"""A file's path in the checkout, and the fingerprint of a passage of it."""


class _Entry(msgspec.Struct):
    file: str
    passage: str
    claims: msgspec.Raw


class Shared(NamedTuple):
    lines: Mapping[Key, str] = {}
    problem: str = ""
    data: bytes | None = None
    """The file as it was read. None if there is none, or it cannot be read."""
    strays: Mapping[str, str] = {}
    """By fingerprint, the lines whose files are gone. A renamed file still has their passages."""

    def line_of(self, top: Path, memory: Memory) -> str | None:
        if not self.lines:
            return None
        return self.lines.get(key_of(top, memory)) or self.strays.get(memory.fingerprint)


def name_in(top: Path, memory: Memory) -> str | None:
    """The path of a memory's file in a checkout, if it is in there."""
    path = Path(memory.source or "")
    return path.relative_to(top).as_posix() if path.is_relative_to(top) else None


def key_of(top: Path, memory: Memory) -> Key:
    return name_in(top, memory) or "", memory.fingerprint


def read(top: Path) -> Shared:
    path, lines, bad = top / PROOFS_FILE, {}, []
    try:
        if real(path) != path or path.stat().st_size > _LARGEST:
            raise InvalidInput("It is a link, or past the limit of 16 MiB.")
        rows = decode(data := files.load(path)).text.split("\n")
    except FileNotFoundError:
        return Shared()
    except (OSError, InvalidInput) as error:
        return Shared(problem=f"{path}: {files.cause(error)}")
    decoder = msgspec.json.Decoder(_Entry)
    for number, row in ((number, row.strip()) for number, row in enumerate(rows, 1) if row.strip()):
        try:
            entry = decoder.decode(row)
            lines[entry.file, entry.passage] = row
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            bad.append(number)
    problem = f"{path}:{bad[0]}: {count(len(bad), 'line')} could not be read as proofs." if bad else ""
    gone = {file for file in {file for file, _ in lines} if not files.changed_at(f"{top}/{file}")}
    return Shared(lines, problem, data, {key[1]: row for key, row in lines.items() if key[0] in gone})


def verification_from(line: str, memory: Memory, code: Code) -> Verification | None:
    """What a line says of a memory, with its proofs yet to be tested. None if nothing of it can be used."""

    def admit(proof: Proof) -> Proof:
        if redact(proof.quote)[1]:
            raise Refused("quotes a secret")
        return proof

    with suppress(msgspec.DecodeError, RecursionError):
        listed, claims = msgspec.json.decode(msgspec.json.decode(line, type=_Entry).claims, type=list), []
        for said in listed:
            with suppress(Refused):
                claims.append(claim_from(said, memory.content, code, admit))
        if claims or not listed:
            return Verification(memory.id, memory.fingerprint, PROOFS_FILE, tuple(claims), digest(line))
    return None


def lines_for(top: Path, memories: Iterable[Memory]) -> Iterator[tuple[Key, str]]:
    """The lines of verified memories, which are given as held. Line numbers would only make diffs."""
    for memory in memories:
        claims = [
            replace(claim, sentence="", proof=tuple(one.bare for one in claim.proof))
            for claim in memory.claims or ()
        ]
        file, passage = key = key_of(top, memory)
        yield key, msgspec.json.encode({"file": file, "passage": passage, "claims": claims}).decode()


def render(lines: Mapping[Key, str]) -> bytes:
    return "".join(f"{lines[key]}\n" for key in sorted(lines)).encode()
