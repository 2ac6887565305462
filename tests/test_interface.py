"""The names that the manual of the last release shows. A release adds to them and takes none away."""

import inspect
import json
import tomllib
from io import BytesIO
from operator import attrgetter
from pathlib import Path

import click
import pytest

import brain_tui
from brain_tui.agents.mcp.catalog import TOOLS
from brain_tui.cli.invocation import Invocation
from brain_tui.cli.root import root
from brain_tui.search.query import parse
from brain_tui.sources.registry import canonical
from brain_tui.tui.actions import ACTIONS

VERBS = ["approve", "check", "reject", "forget", "archive", "restore", "promote", "demote", "purge"]
FIELDS = """title type tier status importance confidence ttl_days tags entities people method project scope
    source kind category domain subtype repo branch task_key episode_id workstream_key metadata"""

# `_` is a parameter that is only given by position, and `name=` one that is given by name.
CALLS = """
    open(path agent= session= config= clock=)  audit(path)  scoped_to(skill read= write=)
    remember(content supersedes= relation= destination= session= file=)  compare(old new)
    recall(query limit= project= type= tier= domain=)  list(query within=)  first(count project)
    show(_)  detail(_)  history(_)  entity(name)  sections()  document(memory)  line_of(memory row)
    checkouts()  passages(memory)  cut(_ _ _)  split(_)  split(_ _ _)  move_passages(_ _ _ to=)
    news(since)  work_of(_)  steps()  undo_to(number)  undo()  redo()
    edit(_)  restore_version(_ number)  move(_ _ to=)  relate(_ type _)  clear(part)
    review(within)  scan()  resolve(item verdict text)  resolve(item verdict)  earlier_text(item)
    resolve_each(items verdict)  consolidate(apply=)  review()
    question(program project)  second_opinion(question cancel= timeout=)
    proofs.task(path which)  proofs.verify(task program cancel= timeout=)  proofs.prompt(path which)
    proofs.answer(text path)  proofs.save(path)  proofs.excerpt(memory proof)  proofs.is_followed(path)
    lessons.effects(_)  lessons.doings(_)  lessons.files_for(item)  lessons.question(program project)
    lessons.ask(question cancel= timeout=)
    advice.changes(_)  advice.take(_ description)  advice.for_item(item verdict is_for_all=)
    list(query client=)  move(_ to= under=)  resolve(item verdict text= file=)
    session_start(project id=)  session_end(summary id=)  current_session()  sessions()  why(_)
    context(project client=)  briefing(project client=)  reminder(prompt)  identity()  projects()
    import_(_ _)  export(path format= query= overwrite=)  open()
    discover()  discover_stores()  discover_projects(only_new=)
    sync.follow(_ _)  sync.unfollow(project)  sync.followed()  sync.read_transcripts()
    sync.add(path format= project=)  sync.run()  sync.list()  sync.remove(path)  sync.send(_ _ query=)
    status()  health()  doctor(repair=)  compact()  download_model()  revision()
""" + " ".join(f"{verb}(_ _ dry_run=) {verb}(query=)" for verb in VERBS)
ONLY_NAMED = """preview edit_many unrelate set_summary identity_history rename_project is_waiting path
    runs.record runs.list runs.stats runs.conflicts"""
ERRORS = "BrainError InvalidInput NotFound NotAllowed StoreError StoreDamaged"

# Each must parse. `a` is any argument, and `--name=` an option that takes a value.
FIELD_OPTIONS = " ".join(f"--{name.replace('_', '-')}=" for name in FIELDS.replace("metadata", "").split())
COMMANDS = f"""
    audit . --strict --hunches; audit; demo; mcp; status; health; doctor --repair; models download
    remember a {FIELD_OPTIONS} --meta=a=b --supersedes= --file= --destination= --relation=a a a
    recall a a --type= --tier= --project= --domain= --limit=1 --depth=1 --context
    list; list a a; show a; history a --restore=1; entity a; compare a a
    edit a a --query= --dry-run --content= {FIELD_OPTIONS} --meta=a=b --add-tags= --remove-tags=
    forget --containing= --type=; move a a --to=; split a; relate a a a; unrelate a a --type=
    clear all; clear fact; clear sessions; clear identity; clear index; undo; redo
    verify . --with= --all --timeout=1 --dry-run --save; verify --prompt; verify --answer=-
    review; scan --with= --project= --timeout=1 --dry-run; consolidate --apply
    resolve a --keep=old --keep=new --keep=both --merge= --dismiss --approve --reject --promote
    resolve a --archive --fix --cut --redact
    session start --project= --id=; start --project= --id=; session current; session list --limit=1
    session end --summary= --id=; stop --summary= --id=; session edit a --summary=
    context --project= --client=codex; briefing --project= --client=codex
    identity show; identity set ai a; identity set user a; identity history ai; identity history user
    runs record a --score=1 --passed --failed --kind= --skill= --reason= --key= --data=a=b --ts= --as-skill=
    runs list --pipeline= --skill= --kind= --key= --include-stale --as-skill=
    runs stats a --include-stale --as-skill=; runs conflicts --as-skill=
    project add . .; project add --all; project list; project remove a; project rename a a
    import . . --format= --project= --approve --dry-run; export; export a --format= --query=
    dump --format= --query=
    sync; sync add . --format= --project=; sync list; sync remove .; sync send a a; sync send --query=
    connect claude-code --remove --dry-run; connect codex; connect gemini; connect cursor
    hook start --client=claude-code --client=codex --client=gemini --client=cursor; hook prompt; hook end
""" + ";".join(f"{verb} a a --dry-run; {verb} --query=" for verb in VERBS)
EVERYWHERE = ["--brain=a", "--json", "--session=a", "--agent=a", "--yes"]
FORMATS = """ai-brain ai-brain-dump amem amem-json amem-markdown amem-mirror basic-memory bikky claude-md
    claude-memory codex-memory csv engram hermes indexed-notes json jsonl markdown mcp-memory mem0
    memory-index notes openclaw skillweave text wicked-brain txt tsv md claude-code claude"""

# The keys that each command prints. ID stands for a memory, and ITEM for a conflict.
MEMORY = f"id content state context line verified proofs {FIELDS}"
HIT = "id score title type tier status confidence importance tags disputed"
CHANGED = "changed message proposed skipped notes"
ITEMS = {"items": "id kind memory_ids reason verdicts query proposal"}
JSON_KEYS = {
    "remember spaces": """action memory_id type tier confidence linked_count linked_topics conflict_with
        conflicts patched_from reason expires redacted held message""",
    "recall tabs": {"results": HIT},
    "recall tabs --depth 1": {"results": f"{HIT} summary"},
    "recall tabs --depth 2": {"results": f"{HIT} {MEMORY}"},
    "recall tabs --context": "identity recent_sessions",
    "list": {"memories": MEMORY},
    **dict.fromkeys(["show ID", "edit ID --title Tabs", "relate ID supports OTHER"], MEMORY),
    "history ID": {"versions": "content at author reason"},
    **dict.fromkeys([f"{verb} ID --yes" for verb in VERBS], CHANGED),
    **dict.fromkeys(["resolve ITEM --keep old", "clear all --yes", "undo", "redo"], CHANGED),
    **dict.fromkeys(["review", "scan"], ITEMS),
    "compare tabs spaces": "verdict similarity reason rule",
    "session start": "session resumed identity recent_sessions stats memories",
    "status": """memories total sessions links relations runs review by_type by_tier open_sessions identity
        path mode""",
    "import rows.jsonl": "format imported updated unchanged skipped warnings",
    "import rows.jsonl --dry-run": {"skipped": "where reason"},
    "dump": """format version memories histories sessions identities relations runs findings projects
        tombstones""",
    "sync": "added updated archived written removed files conflicts errors warnings",
    "sync list": {"folders": "path format project files"},
    "runs record ci": "ts pipeline kind judge_score passed skill reason key data",
    "runs stats ci": "runs failures",
}
TOOL_ARGUMENTS = {
    "remember": f"content supersedes relation destination session {FIELDS}",
    "recall": "query depth limit project type tier domain",
    "show": "id offset",
    "forget": "id",
    "session_start": "",
    "session_end": "summary",
    "runs": "action",
}
QUERIES = """type:correction,decision,preference,pattern,gotcha,topology,discovery,fact,procedural
    tier:working,episodic,semantic status:candidate,reviewed,approved,rejected
    is:active,expired,superseded,archived,trashed,any,synced,disputed,unused,unlinked,stale,junk,empty,global
    verified:holds,false,outdated,unsure,none loads:always,paths,demand,never
    state:active kind:fact category:product domain:research method:manual subtype:convention
    tag:a tags:a entity:a entities:a people:a meta.key:a project:none session:none scope:a
    file:a source:a title:a content:a repo:a branch:a task_key:a episode_id:a workstream_key:a
    importance:>=8 confidence:1 ttl_days:3 tokens:>200 age:>30d created:<2031-02-03"""
CONFIG = """
    default_scope = "work:"
    on_event = ["logger"]
    thresholds = { skip = 0.9, patch = 0.75, link = 0.7 }
    links.max = 5
    review = { gate = false, stale_days = 90 }
    store.lock_timeout = 30
    sessions.transcripts = true
    semantic = { enabled = false, model = "folder" }
    ui.theme = "dark"
    synonyms.wms = ["warehouse"]
    voice.new = "{action} {id} {title} {type} {tier} {confidence} {linked_count} {reason}"
    voice.patched = "a"
    voice.skipped = "a"
    voice.conflict = "a"
    destinations.work = "folder"
    routes = [{ to = "work", folder = "a", entity = "a", content = "a", metadata = { key = "a" } }]
    scopes.extract = { read = ["a"], write = ["a"] }
    keys.trash = "d"
"""
KEY_ACTIONS = """down up top bottom page_down page_up detail_down detail_up sessions memories review detail
    next_pane previous_pane enlarge filter type_filter tier_filter order show_trash open deeper shallower back
    mark mark_range mark_all approve check reject trash archive restore purge promote demote undo redo
    new edit editor move split fields links versions copy keep_old keep_new keep_both merge fix later scan
    verify second_opinion session_start session_end identity briefing news import health runs demo help
    palette quit"""


def missing(names, present):
    return [name for name in names.split() if name not in present]


def lacking(thing, names):
    return missing(names, dir(thing))


@pytest.mark.parametrize("call", [call.strip() for call in CALLS.split(")")[:-1]])
def test_a_method_takes_its_parameters(brain, call):
    name, *parameters = call.replace("(", " ").split()
    signature = inspect.signature(attrgetter(name)(brain))
    in_order = [one for one in parameters if not one.endswith("=")]
    by_name = {one[:-1]: one[:-1] for one in parameters if one.endswith("=")}
    given = signature.bind(*in_order, **by_name).arguments
    assert all(given.get(one) == one for one in [*in_order, *by_name] if one != "_")


def test_the_other_names_of_the_library_remain(brain):
    assert None not in attrgetter(*ONLY_NAMED.split())(brain)
    assert all(issubclass(error, brain_tui.BrainError) for error in attrgetter(*ERRORS.split())(brain_tui))


def test_open_keywords_are_taken_and_results_carry_their_names(brain):
    kept = brain.remember("Always use tabs", **dict.fromkeys(FIELDS.split()))
    assert lacking(kept, JSON_KEYS["remember spaces"]) == []
    assert lacking(brain.edit(kept.memory_id, content="Always use tabs.", title="Tabs"), MEMORY) == []
    assert lacking(brain.recall("tabs")[0], "score memory") == []
    brain.remember("Never use tabs")
    assert lacking(brain.review()[0], f"{ITEMS['items']} offers hunch") == []
    assert lacking(brain.undo(), CHANGED) == []
    report = brain.import_(BytesIO(b"Use pnpm."), format="text", project="shop", approve=True, dry_run=True)
    assert lacking(report, JSON_KEYS["import rows.jsonl"]) == []
    assert missing("ai user", brain.set_identity(ai="Be brief", user="Likes tea")) == []


@pytest.mark.parametrize("line", [one.strip() for one in COMMANDS.replace("\n", ";").split(";") if one])
def test_a_command_takes_its_arguments_and_options(line):
    words, context = line.split(), root.make_context("brain", EVERYWHERE.copy(), obj=Invocation())
    command = root
    while isinstance(command, click.Group) and words:
        command = command.get_command(context, words.pop(0))
    options = [one for one in command.params if isinstance(one, click.Option)]
    known = {flag + "=" * (not one.is_flag) for one in options for flag in one.opts + one.secondary_opts}
    assert {"".join(word.partition("=")[:2]) for word in words if word.startswith("-")} <= known
    assert command.make_context(command.name, EVERYWHERE + words, context).args == []


def test_the_program_keeps_its_names_and_formats(cli):
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))
    assert missing("brain brain-tui", project["project"]["scripts"]) == []
    assert [cli(flag).code for flag in ("--version", "--help", "-h")] == [0, 0, 0]
    assert all(map(canonical, FORMATS.split()))


@pytest.mark.parametrize("line", JSON_KEYS)
def test_a_command_prints_its_keys(cli, brain, line):
    first, other = (brain.remember(f"{word} use tabs").memory_id for word in ("Always", "Never"))
    names = {"ID": first, "OTHER": other, "ITEM": brain.review()[0].id}
    brain.runs.record("ci")
    brain.sync.add("notes")
    Path("rows.jsonl").write_text('{"content": "Use pnpm."}\n{"content": ""}\n', encoding="utf-8")
    if line == "redo":
        brain.undo()
    printed, keys = cli(*(names.get(word, word) for word in line.split()), "--json").json, JSON_KEYS[line]
    if isinstance(keys, dict):
        ((name, keys),) = keys.items()
        printed = printed[name][0]
    assert missing(keys, printed) == []


def test_the_log_keeps_its_keys(brain):
    brain.remember("Always use tabs")
    line = (brain.path / "log.jsonl").read_text(encoding="utf-8").splitlines()[0]
    assert missing("time operation ids author interface", json.loads(line)) == []


def test_the_tools_take_their_arguments():
    for name, arguments in TOOL_ARGUMENTS.items():
        schema = TOOLS[name].schema
        assert missing(arguments, schema["properties"]) == [], name
        assert set(schema.get("required", ())) <= {"content", "query", "id", "action"} & {*arguments.split()}
    assert missing("record list stats conflicts", TOOLS["runs"].schema["properties"]["action"]["enum"]) == []


@pytest.mark.parametrize("query", QUERIES.split())
def test_a_query_names_a_field(brain, query):
    assert parse(query).terms
    assert brain.list(query) == []


def test_the_settings_and_key_actions_remain(configured):
    with configured(CONFIG) as brain:
        assert brain.config.problems == []
    assert missing(KEY_ACTIONS, ACTIONS) == []
