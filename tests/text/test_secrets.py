from base64 import b64encode
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import evaluation
from brain_tui.text.secrets import find_secrets, redact
from evaluation.secrets import outcomes

FAKE = "FAKE" * 9
GITHUB = "ghp_" + FAKE
RANDOM = "q7Zk" + "29xLm4" + "Tb8vWc1R"
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))


@pytest.mark.parametrize(
    ("kind", "secret"),
    [
        ("GitHub token", GITHUB),
        ("GitHub token", "github_" + "pat_" + FAKE),
        ("GitLab token", "glpat-" + FAKE),
        ("AWS access key", "AKIA" + "FAKE" * 4),
        ("Google API key", "AIza" + FAKE[:35]),
        ("Slack token", "xoxb-" + "1234-5678-" + FAKE),
        ("Slack webhook", "https://hooks.slack.com/" + "services/T0/B0/" + FAKE),
        ("Stripe key", "sk_" + "live_" + FAKE),
        ("OpenAI key", "sk-" + "proj-" + FAKE),
        ("Anthropic key", "sk-" + "ant-api03-" + FAKE),
        ("npm token", "npm_" + FAKE),
        ("PyPI token", "pypi-" + "AgE" + FAKE),
        ("Hugging Face token", "hf_" + FAKE),
        ("JWT", "eyJ" + FAKE + ".eyJ" + FAKE + "." + FAKE),
        ("private key", f"{BEGIN}\n{FAKE}\nAB==\n{END}"),
        ("private key", f"{BEGIN}\n{FAKE}\n{FAKE}"),
        ("private text", "<private>a <private>b</private>\nc</PRIVATE>"),
    ],
)
def test_known_shapes(kind, secret):
    text = f"Deploy token is {secret}. Rotate it."
    assert redact(text) == ("Deploy token is [REDACTED]. Rotate it.", [kind])
    assert find_secrets(text) == [(kind, secret)]


@pytest.mark.parametrize(
    ("template", "secret", "kind"),
    [
        ("postgres://app:{}@db.example.com/app", "p@ss" + "w0rd", "password in a URL"),
        ("redis://:{}@cache:6379", "sword" + "fish", "password in a URL"),
        ("Authorization: Bearer {}", RANDOM, "bearer token"),
        ("Authorization: Basic {}", b64encode(b"app:fake").decode(), "Basic credentials"),
        ("curl -u app:{} https://example.com", "sword" + "fish", "password"),
        ("DB_PASSWORD={}", "sword" + "fish", "password"),
        ("Server=db;Pwd={};Port=1", "hunter" + "2", "password"),
        ('{{"password": "{}"}}', "correct horse battery", "password"),
        ("The password is {}.", "hunter" + "2", "password"),
        ("The password for the staging box is {}", "hunter" + "2!", "password"),
        ("psql --password {} -h db", "hunter" + "2", "password"),
        ("api_key: {}", RANDOM, "API key"),
        ("**API key:** `{}`", RANDOM, "API key"),
        ("api_key={}", "123e4567-e89b-" + "12d3-a456-426614174000", "API key"),
        ("/hook?token={}&page=2", RANDOM, "token"),
        ("token={}", RANDOM * 40, "token"),
        ("aws_secret_access_key = {}", RANDOM + "/" + RANDOM, "secret"),
        *(
            (template, RANDOM, kind)
            for template, kind in {
                "OPENAI_KEY={}": "secret",
                "DB_PW={}": "password",
                "mysql -u root -p{} shop": "password",
                "docker login -u me -p {}": "password",
                "redis-cli -a {} ping": "password",
                "https://{}@example.com/o/r.git": "token",
                "CREATE USER x WITH PASSWORD '{}';": "password",
                "| password | {} |": "password",
                "User | API key\n--- | ---\napp | `{}`": "API key",
                "<password>{}</password>": "password",
                "https://example.com/c?sv=2020&sig={}": "token",
            }.items()
        ),
        ("postgres://app:{}@db.example.com/x", "ab/" + RANDOM, "password in a URL"),
        ("NAS: host 10.0.0.5, user=sam, pass={}", "Kw7r" + "T2mx", "password"),
        ("Router login: admin / {}", "Zp4!" + "vn8Qe", "password"),
        ("`sshpass -p {} ssh pi@10.0.0.9`", "Rv3k" + "d82Ns", "password"),
        ("Set the password to {}\nthen\n", "hunter" + "2", "password"),
        ("İ" * 40 + " token={}", RANDOM, "token"),
        ("トークンは{}です", GITHUB, "GitHub token"),
        ('"a\\n{}"', GITHUB, "GitHub token"),
        ("Public. {}", "<private>never closed\nat all", "private text"),
    ],
)
def test_only_the_secret_goes(template, secret, kind):
    assert find_secrets(template.format(secret)) == [(kind, secret)]
    assert redact(template.format(secret)) == (template.format("[REDACTED]"), [kind])


@pytest.mark.parametrize(
    "text",
    [
        "Read the token from GH_TOKEN",
        "Access tokens expire after 15 minutes",
        "the password is required",
        "The password is base64-encoded, and the old password is SHA-256.",
        "password: required",
        "password=$DB_PASSWORD token=${TOKEN} api_key=<your-key> secret={{ vault.secret }}",
        "api_key=YOUR_API_KEY_HERE password=changeme token: ****",
        "ghp_" + "x" * 36,
        "connect(password=db_password, token=settings.API_TOKEN, api_key=os.environ['KEY'])",
        "token = getAccessTokenFromRequest",
        "Fixed in 3f786850e387550fdab836ed7e6dc881de23001b",
        "Tenant 123e4567-e89b-12d3-a456-426614174000",
        "private_key: ~/.ssh/id_ed25519 and the secret is config/secrets2.yaml",
        "postgres://user:password@localhost:5432/app or https://example.com:8443/@team",
        "Use Bearer authentication, not basic authentication.",
        "max_token=4096, token: cl100k_base",
        "postgresql://postgres:postgres@localhost/app and amqp://guest:guest@localhost",
        "mysql -u root -p shop2; docker run -u 1000:1000 -p 8443:443 app; mkdir -p Keys2024",
        f"PublicKey = {RANDOM}\nnextPageToken={RANDOM}",
        "source_key: 1a3bee70-b7f6-46f7-93a0-ef58139b10d2",
        "| password | varchar(255) |\n| token | --space-4 |",
        "Loads AShareMoneyFlow / Interval5m / OperCashFlowPS after login in AuthV2Controller",
        "Use sk-learn-compatible-estimators and task-0123456789abcdefghijklmn",
        "Wrap it in `<private>` tags to hide it.",
        f"The file starts with {BEGIN} and is kept in the vault.",
    ],
)
def test_talk_about_secrets_is_left_alone(text):
    assert redact(text) == (text, [])
    assert find_secrets(text) == []


STATEMENTS = [
    "password: {}",
    "db:\r\n  user: app\r\n  password: {}\r\n  port: 5432",
    "POSTGRES_PASSWORD: {}  # staging",
    "- **Password:** {}\n- Room 4",
    "User: ada, password: {}. Ask first.",
    "Put `password: {}` in the file.",
    "The password is {}.",
    "The passphrase for the guest network is `{}`.",
]


@pytest.mark.parametrize("template", STATEMENTS)
def test_a_word_that_is_given_as_the_password_goes(template):
    for word in ("sunshine", "dragon", "letmein", "butterfly", "princess", "marzipan", "tangerine"):
        assert find_secrets(template.format(word)) == [("password", word)]


@pytest.mark.parametrize("template", STATEMENTS)
def test_a_word_that_describes_the_password_stays(template):
    words = """required string varchar SecretStr mandatory nullable sensitive encrypted missing plaintext
    weak different temporary alphanumeric confidential secure changeme newPassword write-only Passwort"""
    for word in words.split():
        assert find_secrets(template.format(word)) == []


@pytest.mark.parametrize(
    "text",
    [
        "Password: minimum 8 characters",
        "password: hashed with bcrypt",
        "Password: twelve\ncharacters or more.",
        "The password is nowhere near the repo.",
        "connect({\n  password: phrase2use(),\n  password: supplied,\n  password: newpass;\n})",
        "def login(password: hashstr) -> None:",
        "- `password`: keyword",
        ":param password: keyword",
        "Forgot password: mailer",
        "showPassword: toggle",
        "Reject it if the password is overlong.",
        "A password is overkill.",
        "Passwort: erforderlich",
    ],
)
def test_schemas_code_and_prose_about_passwords_stay(text):
    assert find_secrets(text) == []


UNDER = [
    "\n{}",
    "  \n  {}  \nRotate it yearly.",
    "\n\n{}.\n",
    "\n\n```\n{}\n```\n",
    "\n  ~~~~text\n  {}\n  ~~~~",
    "\n`{}`",
    '\n    "{}";',
    "\n\n**{}**",
    "\n> {}",
    "\n- {}\n\nMore.",
    "\n  - `{}`\n- Another item",
    "\n1. {}",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("label", "secret"),
    [
        ("Staging API key:", RANDOM),
        ("## API key", RANDOM + "=="),
        ("### Token (staging) ###", RANDOM * 40),
        ("Client secret\n---", RANDOM),
        ("- **Signing key:**", RANDOM),
        ("**Password**:", "Kw7r" + "T2mx9q"),
        ("The password for the staging box is", "Zp4!" + "vn8Qe"),
        ("`STRIPE_KEY`:", RANDOM),
        ("const apiKey =", RANDOM),
    ],
)
def test_a_random_value_under_its_label_goes(label, secret, newline):
    for under in UNDER:
        template = f"# Shop\n\n{label}{under}".replace("\n", newline)
        assert redact(template.format(secret))[0] == template.format("[REDACTED]")


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("## Public key", RANDOM),
        ("Cache key:", RANDOM),
        ("Next page token:", RANDOM),
        ("API key:\nAsk Ada. The build is", RANDOM),
        ("## API key\n\n## Build", RANDOM),
        ("## Key", "3f786850e387550fdab836ed7e6dc881de23001b"),
        ("API_KEY=", f"BUILD={RANDOM}"),
        *(("## API key", value) for value in ("STRIPE_API_KEY", "your-key-here", "config/keys2.yaml")),
        *(("Password:", value) for value in ("argon2id", "minLength8", "Required", "zxcvbn@4.4.2")),
    ],
)
def test_other_things_under_a_label_stay(label, value):
    for under in UNDER:
        assert find_secrets(label + under.format(value)) == []


@pytest.mark.parametrize("under", ["{0} is the build.", "- {0}\n- {0}", "```\n{0}\nmake\n```"])
def test_a_value_that_is_not_alone_under_a_label_stays(under):
    assert find_secrets("Key:\n" + under.format(RANDOM)) == []


def test_the_labelled_set_that_the_rules_were_tuned_on():
    redacted, altered = outcomes(Path(evaluation.__file__).parent / "data/secrets-tune.jsonl")
    assert (sum(redacted), sum(altered)) == (199, 0)


def test_each_kind_is_named_once():
    assert redact(f"{GITHUB} password={RANDOM} {GITHUB}")[1] == ["GitHub token", "password"]


PARTS = [
    GITHUB,
    RANDOM,
    BEGIN,
    END,
    "<private>",
    "</private>",
    "password",
    "token",
    "Bearer ",
    "a://b:",
    "|",
    "mysql -p",
]


@given(st.lists(st.sampled_from([*PARTS, *"=:@ \n\"'`.x", " is "]), max_size=12).map("".join))
def test_redacting_twice_changes_nothing(text):
    clean, kinds = redact(text)
    assert redact(clean) == (clean, [])
    assert bool(kinds) == (clean != text)
