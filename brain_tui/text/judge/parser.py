"""Reading the tokens of a sentence as clauses: who says what of which thing, and is it denied?

This is a shallow reading by function words alone. It has to be right only often enough: every rule that
merges also demands that the words themselves agree.
"""

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import OBJECT, PLACE, SCOPE, SUBJECT, VALUE, Clause, ClauseTerm, is_past
from brain_tui.text.judge.tokens import Token

_CONTENT = frozenset({"word", "number", "literal"})
_VERBAL = frozenset({"be", "have", "modal", "light", "move", "dislike"})
# Stands before the first token of a sentence and after the last.
_EDGE = Token("", "edge")
_CLAUSE_OPENERS = frozenset({"modal", "light", "move", "dislike", "not", "person"})
_VERB_OR_NOUN = frozenset({"light", "move", "replace", "not"})
_OWNERS = {"my": "we", "our": "we", "your": "you", "their": "they"}


def read_clauses(sentence: str, tokens: list[Token]) -> list[Clause]:
    tokens = _without_preamble(tokens)
    clauses: list[Clause] = []
    reader = _ClauseParser(sentence, "")
    padded = [_EDGE, *tokens, _EDGE]
    for before, token, after in zip(padded, tokens, padded[2:], strict=False):
        if token.role in _CONTENT:
            reader.content(before, token, after)
        elif token.role in _VERB_OR_NOUN and _is_noun_here(before, token, after, tokens):
            reader.content(before, Token(token.text, "word", token.stem, token.lower, token.stem), after)
        elif link := reader.boundary(token, after):
            if reader.finish(clauses):
                reader = _ClauseParser(sentence, link)
        else:
            reader.grammar(before, token, after)
    reader.finish(clauses)
    return clauses


class _ClauseParser:
    """The state of reading one clause from left to right."""

    def __init__(self, sentence: str, link: str) -> None:
        self.clause = Clause(sentence, link)
        self.slot = SUBJECT
        self.lead = ""
        self.has_verb = self.after_verb = False
        self.in_condition = self.rejecting = self.replacing = self.moving = False
        self.denials = 0

    def boundary(self, token: Token, after: Token) -> str:
        """The link to a new clause, if this token ends the present one."""
        role = token.role
        if role == "link":
            return token.key
        if not self.has_verb or self.in_condition or not self.clause.terms:
            return ""
        if role == "colon":
            return "stop"
        if role == "comma" and after.role not in ("not", "reject") and after.key != "then":
            return "" if _continues_list(after) else "comma"
        starts_clause = after.role in _CLAUSE_OPENERS or after.lower == "it"
        return "comma" if token.key == "and" and starts_clause else ""

    def content(self, before: Token, token: Token, after: Token) -> None:
        key, text, clause = token.key, token.text, self.clause
        if self._only_denies(before, token, after):
            self._deny(token)
            return
        # "A first, then B" is "A then B".
        if token.lower == "first" and (after.role == "comma" or after.key == "then"):
            return
        if token.lower == "own" and (before.role == "article" or before.lower in ("his", "her")):
            # "Its own database" is a separate one, and says nothing of who owns it.
            key = lexicon.vocabulary().key("separate")
        if token.denies:
            if _is_attribute(before, token, after):
                key = f"un{key}"
            else:
                self._deny(token)
        verb = token.role == "word" and self._is_verb(before, token, after)
        if verb and (clause.terms or before.role == "person" or after.role == "article"):
            self.has_verb, self.slot = True, OBJECT
        name = token.role == "word" and not text.islower() and (before is not _EDGE or not text.istitle())
        topic = lexicon.topics().get(key, key)
        term = ClauseTerm(text, token.role, key, topic, self.slot, self.lead, token.dimension, verb, name)
        self._add(term)
        self.after_verb = verb or (self.lead == "be" and _is_participle(token, after))
        self.lead = ""
        if verb and key in lexicon.keys_of("choosing_verbs") and len(clause.terms) > 1:
            self.slot = VALUE
        elif self.after_verb and self.slot == VALUE:
            term.verb, term.slot, self.slot = True, OBJECT, OBJECT

    def _only_denies(self, before: Token, token: Token, after: Token) -> bool:
        """Whether a word is only a denial, as in "stop mocking" or "leave comments out"."""
        if token.stem == "stop":
            return after.lower.endswith("ing") and not self._gives_purpose(before)
        if token.lower == "out" and after.role not in _CONTENT:
            return any(term.text.lower() == "leave" for term in self.clause.terms[:1])
        return token.lower == "non" and before.role == "be"

    def _gives_purpose(self, before: Token) -> bool:
        """Whether "to" starts a purpose, as in "rolled there to stop cheating" but not "asked us to stop"."""
        terms = self.clause.terms
        return before.lower == "to" and bool(terms) and terms[-1].key not in ("ask", "told", "user")

    def _is_verb(self, before: Token, token: Token, after: Token) -> bool:
        if before.role == "modal" or before.lower in ("not", "never"):
            return self.slot != VALUE
        return not self.has_verb and not self.in_condition and _is_first_verb(before, token, after)

    def _add(self, term: ClauseTerm) -> None:
        clause = self.clause
        if self.rejecting:
            clause.rejected.append(term)
            return
        clause.terms.append(term)
        if self.denials:
            if self.in_condition:
                clause.denied_conditions += (term.key,) * self.denials
            else:
                clause.denied += (term.key,) * self.denials
            self.denials = 0

    def _deny(self, token: Token) -> None:
        # The cap keeps a text made of denials from growing the tuples without end.
        if len(self.clause.denied) + len(self.clause.denied_conditions) < 50:
            self.denials += 1
        self.clause.denial_word = self.clause.denial_word or token.lower

    def grammar(self, before: Token, token: Token, after: Token) -> None:
        role, clause = token.role, self.clause
        if role == "person" or token.lower in _OWNERS:
            person = _OWNERS.get(token.lower, token.key)
            clause.persons += () if person in clause.persons else (person,)
        if role == "article":
            if token.text == "A" and before.role == "word":
                self.content(before, Token("A", "word", "a"), after)
            elif token.key == "a" and self.lead == "be":
                # "X is a Y" describes; only "X is the Y" and "X is Y" choose.
                self.slot = OBJECT
            elif before.role == "be":
                clause.fills_role = True
        elif role == "prep":
            self._preposition(before, token, after)
        elif role in _VERBAL or role == "colon":
            self._verb(token)
        elif role in ("not", "without"):
            self._negator(before, token)
        elif role == "mood":
            # "Most" and "few" are both "some", but not the same claim.
            clause.moods |= {token.key, token.lower} if token.key == "some" else {token.key}
        elif role == "change":
            clause.announces_change = True
            if token.key:
                clause.moods |= {f"dated {token.lower}"}
        elif role == "relation" and self._outranks(token, after):
            self.rejecting, self.lead = True, ""
        elif role in ("relation", "condition"):
            self._relation(token.text, token.key, condition=role == "condition")
        elif role == "reject":
            self.rejecting, self.lead = True, ""
        elif role == "replace":
            self._replace(after)
        elif role in ("and", "comma"):
            self._join(token)
        elif token.lower in ("we", "i", "you") and self.slot == SCOPE and not self.in_condition:
            self.slot = SUBJECT

    def _outranks(self, token: Token, after: Token) -> bool:
        """Whether a comparison rejects what follows, as in "I like tabs more than spaces"."""
        likes = self.clause.verbs & {"like", "prefer"} and not self.clause.denied
        return bool(likes) and token.lower in ("more than", "better than") and after.role != "number"

    def _join(self, token: Token) -> None:
        if token.role == "comma" and not self.has_verb and self.slot == SCOPE:
            self.slot, self.lead = SUBJECT, ""
        elif self.clause.terms:
            self.lead = token.key or "comma"
        if token.role == "comma":
            self.in_condition = self.rejecting = False

    def _verb(self, token: Token) -> None:
        role, clause = token.role, self.clause
        clause.keeps |= token.lower in ("keep", "keeps", "kept")
        if role == "dislike":
            self._deny(token)
        if role in ("light", "dislike") or token.key == "name":
            clause.verbs |= {token.key or "like"}
        elif role == "move":
            clause.verbs |= {token.key or "move"}
        elif token.key:
            clause.moods |= {token.key}
        if role == "move":
            self.moving = clause.announces_change = True
        if self.in_condition:
            return
        self.has_verb = self.after_verb = True
        self.rejecting = False
        self.slot = OBJECT if role in ("modal", "have") else VALUE
        if role != "modal":
            self.lead = "be" if role in ("be", "colon") else token.key or role

    def _negator(self, before: Token, token: Token) -> None:
        acts = self.has_verb or any(term.verb for term in self.clause.terms)
        if before.role == "comma" and acts and token.lower in ("not", "never"):
            self.rejecting = True
            return
        self._deny(token)
        if token.key:
            self.clause.announces_change = True
        if token.key == "drop":
            self.clause.moods |= {token.stem or token.lower}
        if token.role == "without":
            self.lead = "with"

    def _replace(self, after: Token) -> None:
        """Handle "replace" in its three forms: "replaced X with Y", "X was replaced by Y", "Y replaced X"."""
        clause = self.clause
        clause.announces_change = self.has_verb = True
        clause.verbs |= {"use"}
        clause.moods -= {"past"}
        if after.role == "prep":
            clause.rejected += clause.terms
            clause.terms = []
            return
        for term in clause.terms:
            term.slot = VALUE
        self.rejecting, self.replacing = True, not clause.terms

    def _relation(self, text: str, key: str, *, condition: bool = False) -> None:
        self.rejecting = False
        opening = not self.clause.terms and not self.has_verb
        self._add(ClauseTerm(text, "relation", key, key, SCOPE if condition or opening else PLACE, ""))
        self.in_condition |= condition
        self.slot = SCOPE if self.in_condition or opening else PLACE
        self.lead, self.after_verb = key, False

    def _preposition(self, before: Token, token: Token, after: Token) -> None:
        word, key, clause = token.lower, token.key, self.clause
        # An "on" with nothing to be on is a switch.
        if word == "on" and after.role not in _CONTENT and after.role not in ("article", "mood"):
            self.content(before, Token(token.text, "word", lexicon.vocabulary().key("enable")), after)
            return
        if word == "out of" and (
            "place" in clause.verbs or any(term.text.lower() == "leave" for term in clause.terms[:2])
        ):
            # "Keep secrets out of git" denies; it names no source.
            self._deny(token)
            key = "in"
        if after.role == "number" and word in ("over", "under", "about"):
            self._relation(token.text, {"over": "above", "under": "below", "about": "around"}[word])
            return
        compares = (word == "over" and clause.verbs & {"prefer", "like", "use"}) or (
            word == "to" and "prefer" in clause.verbs and after.key not in lexicon.keys_of("verbs")
        )
        if (compares and self.slot == VALUE and before.role in _CONTENT) or (word == "from" and self.moving):
            self.rejecting, self.lead = True, ""
            return
        chosen = (self.moving and key == "to") or (self.replacing and key in ("with", "for"))
        if chosen and clause.rejected and clause.rejected[-1].kind == "number":
            # In "from Node 18 to 20" only the number is left behind.
            clause.terms += clause.rejected[:-1]
            del clause.rejected[:-1]
        if chosen:
            self.rejecting = self.replacing = False
            self.slot = VALUE
        elif self.in_condition or (not clause.terms and not self.has_verb) or key == "for":
            self.slot = SCOPE
        elif key in ("with", "by", "as") or (self.after_verb and key != "of"):
            self.slot = VALUE
        elif key != "of":
            self.slot = PLACE
        self.rejecting &= key == "of"
        self.lead, self.after_verb = key, False

    def finish(self, clauses: list[Clause]) -> bool:
        """Adds the clause, unless nothing has been said yet."""
        clause, terms = self.clause, self.clause.terms
        if self.denials:
            clause.denied += ("",) * self.denials
            self.denials = 0
        if not terms and not clause.rejected and not clause.denied and not clause.moods:
            return False
        if len(terms) > 1 and terms[0].text.lower() == "user" and terms[1].slot != SUBJECT:
            # "The user prefers" and "I prefer" are one speaker.
            if clause.verbs & {"like", "prefer", "use"}:
                del terms[0]
        elif not self.has_verb:
            for term in terms:
                term.slot = OBJECT if term.slot == SUBJECT else term.slot
        _tell_apart(terms)
        clause.keys = tuple([term.key for term in terms])
        clause.topics = frozenset([term.topic for term in terms if term.kind != "relation"])
        clauses.append(clause)
        return True


def _tell_apart(terms: list[ClauseTerm]) -> None:
    """Give two near-synonyms in one clause their own topics, as in "shipping migrations before deploying"."""
    keys = {term.topic: term.key for term in terms}
    if len(keys) < len(terms):
        for term in terms:
            if keys[term.topic] != term.key and term.key != term.topic and not term.verb:
                term.topic = term.key


def _without_preamble(tokens: list[Token]) -> list[Token]:
    """Drops "Note:", "FYI," and "Remember that"."""
    for at, token in enumerate(tokens[:6]):
        if token.role in ("colon", "comma", "link") or token.lower == "that":
            opening = " ".join(word.lower for word in tokens[:at])
            return tokens[at + 1 :] if opening in lexicon.preambles() else tokens
    return tokens[1:] if tokens and tokens[0].lower in ("fyi", "btw") else tokens


def _is_noun_here(before: Token, token: Token, after: Token, sentence: list[Token]) -> bool:
    """Whether a listed verb is no verb here, as in "the stores" or "for managed devices"."""
    if not token.stem or (token.role == "not" and not token.key) or token.lower in ("preferred", "go-to"):
        return False
    if before.role == "article":
        return True
    if not is_past(token.lower) or after.role != "word" or not after.text.islower():
        return False
    if before.role in ("prep", "light", "mood") and before.key not in ("also", "always"):
        return True
    verbs = lexicon.keys_of("verbs")
    return before is _EDGE and any(later.role in _VERBAL or later.key in verbs for later in sentence[2:5])


def _is_first_verb(before: Token, token: Token, after: Token) -> bool:
    """Whether a word is the verb of a clause that has had none yet."""
    if before.lower in ("we", "i"):
        return not token.lower.endswith("ly")
    verbs = lexicon.keys_of("verbs")
    if before.role in ("article", "prep"):
        return False
    if after.role == "article" and after.text != "A":
        return before is _EDGE or token.lower.endswith("s") or token.key in verbs
    if token.key not in verbs or after.role in _VERBAL or token.lower.endswith(("ing", "er")):
        return False
    # Of two words that could be the verb, as in "the nightly build takes", it is the one that agrees.
    return after.key not in verbs or after.lower.endswith("s") == before.lower.endswith("s")


def _is_participle(token: Token, after: Token) -> bool:
    """Whether a word that follows "is" is a participle."""
    if after.role == "prep" and (token.key in lexicon.keys_of("verbs") or token.lower.endswith("ing")):
        return True
    return is_past(token.lower)


def _is_attribute(before: Token, token: Token, after: Token) -> bool:
    """Whether a denying word only describes a noun, as in "disabled accounts"."""
    if after.role != "word" or before.role == "be" or before.lower in ("we", "i"):
        return False
    return before.role in ("article", "prep") or token.lower.endswith(("ed", "al", "id"))


def _continues_list(token: Token) -> bool:
    """Whether the token after a comma is another item of a list, and not the start of a clause."""
    if token.role not in _CONTENT or token.key in lexicon.keys_of("verbs"):
        return False
    return not is_past(token.lower) and not token.lower.endswith("ing")
