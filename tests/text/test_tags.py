import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain_tui.text.tags import find_entities, make_tags, synonyms

TABLE = synonyms({})


def test_aliases_go_both_ways_and_broader_words_one_way():
    assert TABLE["k8s"] == ("kubernetes",)
    assert TABLE["jwt"] == ("json-web-token", "authentication")
    assert TABLE["postgresql"] == ("postgres", "database")
    assert TABLE["database"] == ("db",)


def test_a_users_synonyms_come_first_and_do_not_leak():
    table = synonyms({"K8s": ["Home Lab", "kubernetes"], "bff": ["gateway"]})
    assert table["k8s"] == ("home-lab", "kubernetes")
    assert make_tags("the BFF", table) == ("bff", "gateway")
    assert "bff" not in synonyms({})


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("We decided to use k8s for 3 queues", ("k8s", "queues", "kubernetes")),
        ("JWTs expire, and expired ones fail", ("expire", "jwts", "ones", "fail", *TABLE["jwt"])),
        ("db, DB, db", ("db", "database")),
        ("Open a pull request", ("pull-request", "open", "pull", "request", "pr")),
        ("See https://example.com/a at 3f78685 [REDACTED]", ()),
        ("本番環境は東京リージョンにデプロイする。", ("本番環境", "東京", "リージョン", "デプロイ")),
    ],
)
def test_tags(text, tags):
    assert make_tags(text, TABLE) == tags


def test_synonyms_never_crowd_out_the_first_five_keywords():
    tags = make_tags("pg psql jwt eks oauth2 dynamodb pytest cypress", TABLE)
    assert tags[:5] == ("pg", "psql", "jwt", "eks", "oauth2")
    assert len(tags) == 15


def test_ten_keywords_at_most_and_known_names_first():
    tags = make_tags("red green blue cyan pink grey teal plum lime gold rose Django", TABLE)
    assert tags == ("django", "red", "green", "blue", "cyan", "pink", "grey", "teal", "plum", "lime")


@given(st.lists(st.sampled_from(sorted(TABLE)) | st.text(), max_size=30).map(" ".join))
def test_tags_are_lower_case_unique_and_few(text):
    tags = make_tags(text, TABLE)
    assert len(set(tags)) == len(tags) <= 15
    assert all(name and name == name.lower() for name in tags + find_entities(text))


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("We chose PostgreSQL over Redis, on Node.js.", ("postgresql", "redis", "node.js")),
        ("The billing service calls auth-gateway", ("billing service", "auth-gateway")),
        ("Go ahead and write it in Rust, then react", ("rust",)),
        ("Linus Torvalds maintains Linux", ("linus torvalds", "linux")),
        ("Ask @release-bot by Friday", ("release-bot",)),
        ("User prefers the new API and self-service", ()),
        ("Die Konfiguration liegt im Ordner", ()),
        ("项目使用pnpm管理依赖", ("pnpm",)),
    ],
)
def test_entities(text, entities):
    assert find_entities(text) == entities
