"""An edit of a redacted text leaves each secret with its own name, or is refused."""

from contextlib import suppress
from itertools import permutations

import pytest

from brain_tui import InvalidInput
from brain_tui.text.secrets import redact, unredacted

SECRETS = {"staging": "Kx82" + "mQp19zLw", "prod": "Jq83" + "nVx02kLp", "dev": "Wm47" + "tRb65cHd"}
A, B, C = SECRETS.values()
ORDERS = [order for count in (1, 2, 3) for order in permutations(SECRETS, count)]
KEY_BLOCK = "-----BEGIN PRIVATE" + " KEY-----\n{secret}\nAB==\n-----END PRIVATE KEY-----"


def restored(wanted, original):
    return unredacted(redact(wanted)[0], original, [])


def written(entry, joint, order):
    entries = (entry.format(name=name, secret=SECRETS[name], at=at) for at, name in enumerate(order, 1))
    return joint.join(entries)


@pytest.mark.parametrize(
    ("entry", "joint"),
    [
        ("- {name} password: {secret}", "\n"),
        ("{at}. {name} password: {secret}", "\r\n"),
        ("the {name} password is {secret}", ", and "),
        ("Use password {secret} for {name}.", " "),
        ("{name}_password={secret}", " "),
        ("postgres://app:{secret}@{name}.example.com/app", "\n"),
        ("{name}:\n  password: {secret}\n  host: {name}.example.com", "\n"),
        ("## {name}\n\nAsk first.\npassword: {secret}\ntoken: {secret}x9", "\n\n"),
        ("[{name}]\npassword={secret}", "\n"),
        ("- name: {name}\n  password: {secret}", "\n"),
        ("The {name} key:\n" + KEY_BLOCK, "\n"),
        ("For {name}: <private>one\n{secret} [REDACTED]\ntwo</private>", "\n"),
    ],
)
def test_entries_can_be_reordered_and_dropped(entry, joint):
    for order in ORDERS:
        wanted = written(entry, joint, order)
        assert restored(wanted, written(entry, joint, SECRETS)) == wanted
        assert (
            restored(f"Logins\n{wanted}\nNew.", written(entry, joint, SECRETS)) == f"Logins\n{wanted}\nNew."
        )


@pytest.mark.parametrize(
    ("entry", "joint"),
    [
        ("- password: {secret}\n  env: {name}", "\n"),
        ("{name}\npassword: {secret}", "\n\n"),
        ("password: {secret}, for {name}", "; "),
        ("For {name}, password: {secret}", ". "),
        ("<private>{secret}</private> ({name})", " "),
    ],
)
def test_names_that_stand_apart_never_lead_to_a_swap(entry, joint):
    for order in ORDERS:
        wanted = written(entry, joint, order)
        with suppress(InvalidInput):
            assert restored(wanted, written(entry, joint, SECRETS)) == wanted


TWO = f"staging password: {A}\nprod password: {B}"


@pytest.mark.parametrize(
    ("original", "wanted"),
    [
        (TWO, f"prod password: {B}, staging password: {A}"),
        (f"staging password: {A}; prod password: {B}", f"prod password: {B}\nstaging password: {A}"),
        (TWO, f"The staging password is {A} (not for prod).\nAsk Ada.\nNew prod password: {B}"),
        (f"{TWO} until May", f"{TWO} until June"),
        (f"Server A password: {A}\nServer B password: {B}", f"Server B password: {B}"),
        (f"The stage password is {A}.", f"Log in to staging with password {A}"),
        (f"password: {A}\npassword: {B}", f"Try both.\npassword: {A}\npassword: {B}\nAsk Ada."),
        (f"Logs show [REDACTED].\npassword: {A}", f"password: {A}\nLogs show [REDACTED]."),
    ],
)
def test_the_words_around_a_secret_can_change(original, wanted):
    assert restored(wanted, original) == wanted


@pytest.mark.parametrize(
    ("original", "wanted"),
    [
        (TWO, f"password: {B}"),
        (f"staging\npassword: {A}\nprod:\n  password: {B}\ndev\npassword: {C}", f"dev\npassword: {C}"),
        (f"Use password {A} for staging\nprod password: {B}", f"Use password {C} for dev"),
        (TWO, f"dev password: {C}\nprod password: {B}"),
        (TWO, f"{TWO}\ndev password: {C}"),
        (TWO, f"{TWO}\nprod password: {B}"),
        (f"staging password: {A}\nprod token: {B}", f"dev password: {C}\nprod token: {B}"),
        (f"password: {A}\npassword: {B}", f"password: {B}"),
        (f"staging:\n  password: {A}\nprod:\n  db password: {B}", f"staging:\n  db password: {A}"),
    ],
)
def test_a_mark_that_could_be_another_secret_is_refused(original, wanted):
    with pytest.raises(InvalidInput, match="not certain which secret"):
        restored(wanted, original)


def test_an_older_text_does_not_make_later_lines_part_of_a_secret():
    original = f"password: {A}\nAsk Ada."
    known = ["password: [REDACTED]", "password: [REDACTED]\nAsk Ada."]
    assert unredacted("password: [REDACTED]\nAsk Bo.", original, known) == f"password: {A}\nAsk Bo."


def test_what_earlier_rules_took_out_returns_to_the_file_but_not_what_a_person_blacked_out():
    original = "Use postgres://postgres:postgres@localhost/app for tests."
    stored = original.replace(":postgres@", ":[REDACTED]@")
    edited = stored.replace("tests", "seeds")
    assert unredacted(edited, original, [stored, edited]) == original.replace("tests", "seeds")
    assert unredacted(stored, original, [original, stored]) == stored
