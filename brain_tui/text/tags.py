"""Keywords, their synonyms, and the names of systems and people in a text."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from brain_tui.text.lazy import lazy_pattern
from brain_tui.text.terms import data_lines, data_words, has_cjk, is_stop_word, stem, tokens

MIN_KEYWORDS = 5
MAX_KEYWORDS = 10
MAX_SYNONYMS = 3
MAX_TAGS = 15
MAX_ENTITIES = 15

# A note says what it is about early, and a long one must not cost more than its tags are worth.
_READ_LENGTH = 8000
_LONGEST_WORD = 30
_EDGES = "\"'`“”‘’()[]{}<>*_,;:!?"
_SYSTEM_NOUNS = frozenset({"service", "team", "api", "cluster", "gateway"})
_SYSTEM_ENDINGS = tuple(f"-{noun}" for noun in (*_SYSTEM_NOUNS, "svc", "worker", "db"))
_BEFORE_A_NAME = frozenset({"ask", "asked", "ping", "contact", "cc", "by"})
_AFTER_A_NAME = frozenset({"owns", "maintains", "prefers", "said", "says", "leads", "approves", "likes"})
_NAME_CUES = _SYSTEM_NOUNS | _BEFORE_A_NAME | _AFTER_A_NAME

# Without a dictionary, the words of Japanese and Chinese are what lies between kana and particles.
_cjk_word = lazy_pattern(
    r"[\u30a1-\u30fa\u30fc]{2,}|[\uac00-\ud7af]{2,}|(?:(?![的了是在和与或把被都也要不这那个为从])[\u4e00-\u9fff]){2,}"
)
_cjk_verb = lazy_pattern("使用|必须|应该|可以|需要|我们|所有|保留")
_noise = lazy_pattern(r"\d+[a-z]{0,3}|v\d+|(?=.*\d)[0-9a-f]{7,}")


def synonyms(extra: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
    """Each word's synonyms, the user's own first and then the most specific."""
    table = dict(_built_in())
    for word, given in extra.items():
        key = _as_tag(word)
        merged = (*map(_as_tag, given), *table.get(key, ()))
        table[key] = tuple(other for other in dict.fromkeys(merged) if other and other != key)
    return table


def _as_tag(words: str) -> str:
    return "-".join(words.lower().replace(",", " ").split())


@cache
def _built_in() -> dict[str, tuple[str, ...]]:
    table: dict[str, tuple[str, ...]] = {}
    for line in data_lines("synonyms.txt"):
        aliases, _, broader = (part.split() for part in line.partition(">"))
        for word in aliases:
            table[word] = (*table.get(word, ()), *(other for other in aliases if other != word), *broader)
    return table


def make_tags(text: str, table: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    """The best keywords of the text, then their synonyms."""
    keywords: list[str] = []
    wider: list[str] = []
    ranked = _ranked_keywords(text, table)[:MAX_KEYWORDS]
    for word in ranked:
        # The first five keywords always get a place; a later one only if synonyms have left room.
        room = MAX_TAGS - len(wider) - max(len(keywords) + 1, min(MIN_KEYWORDS, len(ranked)))
        if room < 0:
            break
        keywords.append(word)
        if others := table.get(word) or table.get(word.removesuffix("s")):
            new = [other for other in others[:MAX_SYNONYMS] if other not in wider and other not in keywords]
            wider += new[:room]
    return tuple(dict.fromkeys(keywords + wider))


def _ranked_keywords(text: str, table: Mapping[str, Sequence[str]]) -> list[str]:
    """A text's keywords, one for each stem: known names first, then repeated words, then in order."""
    scores: dict[str, int] = {}
    spellings: dict[str, str] = {}
    previous = ""
    for chunk in text[:_READ_LENGTH].split():
        bare, keywords = _read_chunk(chunk)
        if (phrase := f"{previous}-{bare}") in table:
            scores[spellings.setdefault(phrase, phrase)] = 3
        if bare in table:
            keywords = ((bare, stem(bare), 3),)
        for word, root, weight in keywords:
            word = spellings.setdefault(root, word)
            scores[word] = scores[word] + 1 if word in scores else weight
        previous = bare
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _bare(chunk: str) -> str:
    word = chunk.rstrip(_EDGES + ".").lstrip(_EDGES)
    return word[:-2] if word.endswith(("'s", "’s")) else word


@lru_cache(maxsize=50_000)
def _read_chunk(chunk: str) -> tuple[str, tuple[tuple[str, str, int], ...]]:
    """A run of text between spaces as a bare word, and its keywords with their stems and weights."""
    bare = _bare(chunk).lower()
    names = data_words("names.txt")
    if bare in names:
        return bare, ((bare, bare, 3),)
    if "://" in bare:
        return bare, ()
    words = (word for token in tokens(chunk) for word in _words_of(token))
    return bare, tuple((word, stem(word), 3 if word in names or word in _built_in() else 1) for word in words)


def _words_of(token: str) -> Iterator[str]:
    if has_cjk(token):
        yield from (word for word in _cjk_word().findall(_cjk_verb().sub(" ", token)) if len(word) <= 10)
        return
    word = token.lower()
    dull = is_stop_word(word) or word in data_words("weak_words.txt")
    if 1 < len(word) <= _LONGEST_WORD and not dull and not _noise().fullmatch(word):
        yield word


def find_entities(text: str) -> tuple[str, ...]:
    """Known tools, named services and teams, and names that the words around them vouch for."""
    chunks = text[:_READ_LENGTH].split()
    found: list[str] = []
    for at, chunk in enumerate(chunks):
        names, role = _names_in(chunk)
        found += names
        if not role:
            continue
        if role in _SYSTEM_NOUNS:
            found += _system_named(chunks[max(0, at - 2) : at], role)
        elif role in _BEFORE_A_NAME:
            found += _proper_name(chunks[at + 1 : at + 4])
        elif role in _AFTER_A_NAME:
            found += _subject_named(chunks[max(0, at - 2) : at])
        elif at and chunks[at - 1][-1] not in ".!?:#*-":
            found.append(role)
    return tuple(dict.fromkeys(found))[:MAX_ENTITIES]


@lru_cache(maxsize=50_000)
def _names_in(chunk: str) -> tuple[tuple[str, ...], str]:
    """The known names in a chunk, and the chunk's word if it may mark a name, as "team" or "owns" does."""
    bare = _bare(chunk)
    word = bare.lower()
    names = data_words("names.txt")
    if word in names:
        return (word,), ""
    if word in _NAME_CUES:
        return (), word if word in _SYSTEM_NOUNS or chunk.isalpha() else ""
    if word in data_words("capitalised_names.txt"):
        return (), word if bare[0].isupper() else ""
    if word.endswith(_SYSTEM_ENDINGS) and word.replace("-", "").isalnum():
        return ((word,) if _is_specific(word.partition("-")[0]) else ()), ""
    if "." in word and "/" in word:
        return (), ""
    return tuple(token for token in tokens(word) if token in names), ""


def _is_specific(word: str) -> bool:
    dull = word in data_words("weak_words.txt") or word in data_words("not_names.txt")
    return len(word) > 1 and not dull and not is_stop_word(word)


def _system_named(before: list[str], noun: str) -> list[str]:
    """The name in "the billing service"."""
    if len(before) < 2 or before[0].lower() not in ("the", "our"):
        return []
    name = before[1].lower()
    is_new = name.replace("-", "").isalnum() and name not in data_words("names.txt")
    return [f"{name} {noun}"] if is_new and _is_specific(name) else []


def _subject_named(before: list[str]) -> list[str]:
    """The name that ends just ahead of a verb."""
    if not before or not before[-1][-1].isalnum() or not (last := _proper_name(before[-1:])):
        return []
    return (before[0].isalpha() and _proper_name(before)) or last


def _proper_name(chunks: list[str]) -> list[str]:
    """The handle or the capitalised words that the chunks start with."""
    parts: list[str] = []
    for chunk in chunks:
        word = _bare(chunk)
        letters = word.replace("-", "").replace("'", "")
        if not parts and letters[:1] == "@" and letters[1:].isalnum():
            return [word[1:].lower()]
        is_name = letters.isalpha() and word[0].isupper() and not word.isupper()
        if not is_name or not _is_specific(word.lower()) or word.lower() in data_words("names.txt"):
            break
        parts.append(word.lower())
        if not chunk.endswith(word):
            break
    return [" ".join(parts)] if parts else []
