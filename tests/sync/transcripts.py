"""Invented transcripts in the shapes of the three clients."""

import json
from datetime import UTC, datetime, timedelta

from tests.sync.checkouts import claude_folder

START = datetime(2025, 4, 1, 9, tzinfo=UTC)


class Transcript:
    """Each line is a minute later than the last."""

    def __init__(self, home, folder, session="s-1", at=START):
        self.folder, self.session, self.at = folder, session, at
        self.path = self.place(home)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.begin()

    def begin(self):
        self.path.touch()

    def add(self, line):
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(line) + "\n")
        return self

    def stamped(self, **line):
        self.at += timedelta(minutes=1)
        return self.add({"timestamp": self.at.isoformat().replace("+00:00", "Z")} | line)


class Claude(Transcript):
    client = "claude-code"

    def place(self, home):
        return claude_folder(home, self.folder).with_name(f"{self.session}.jsonl")

    def message(self, role, content, **more):
        around = {"sessionId": self.session, "cwd": str(self.folder), "gitBranch": "refunds"}
        return self.stamped(type=role, message={"role": role, "content": content}, **around | more)

    def say(self, words):
        return self.message("user", words)

    def call(self, name, **given):
        return self.message("assistant", [{"type": "tool_use", "id": "t", "name": name, "input": given}])

    def result(self, *, failed=False, **more):
        return self.message("user", [{"type": "tool_result", "tool_use_id": "t", "is_error": failed} | more])

    def run(self, line, output="", *, failed=False):
        return self.call("Bash", command=line).result(failed=failed, content=output)

    def read(self, path):
        return self.call("Read", file_path=str(path)).result()

    def write(self, path, text):
        return self.call("Write", file_path=str(path), content=text).result()

    def edit(self, path, old, new):
        return self.call("Edit", file_path=str(path), old_string=old, new_string=new).result()

    def name(self, title):
        return self.add({"type": "custom-title", "customTitle": title, "sessionId": self.session})


class Codex(Transcript):
    client = "codex"

    def place(self, home):
        return home / ".codex/sessions/2025/04/01" / f"rollout-2025-04-01T09-00-00-{self.session}.jsonl"

    def begin(self):
        meta = {"id": self.session, "cwd": str(self.folder), "source": "cli", "git": {"branch": "refunds"}}
        self.stamped(type="session_meta", payload=meta)
        added = [{"type": "input_text", "text": "# AGENTS.md instructions"}]
        self.stamped(type="response_item", payload={"type": "message", "role": "user", "content": added})

    def item(self, **item):
        return self.stamped(type="event_msg", payload={"type": "item_completed", "item": item})

    def say(self, words):
        return self.item(type="UserMessage", content=[{"type": "text", "text": words}])

    def run(self, line, output="", *, failed=False):
        ending = {"aggregated_output": output, "exit_code": int(failed)}
        return self.item(type="CommandExecution", id=str(self.at), command=["bash", "-lc", line], **ending)

    def read(self, path):
        command = ["/bin/bash", "-lc", f"sed -n '1,200p' '{path}' | head"]
        return self.item(type="CommandExecution", command=command, status="completed")

    def write(self, path, text):
        return self.item(type="FileChange", changes={str(path): {"type": "add", "content": text}})

    def edit(self, path, old, new):
        diff = "".join(
            f"{sign}{line}\n" for sign, text in (("-", old), ("+", new)) for line in text.split("\n")
        )
        return self.item(type="FileChange", changes={str(path): {"type": "update", "unified_diff": diff}})

    def name(self, title):
        return self.stamped(type="event_msg", payload={"type": "thread_name_updated", "thread_name": title})


class Gemini(Transcript):
    client = "gemini"

    def place(self, home):
        return home / ".gemini/tmp" / self.folder.name / "chats" / f"session-2025-04-01-{self.session}.jsonl"

    def begin(self):
        (self.path.parents[1] / ".project_root").write_text(str(self.folder))
        self.add({"sessionId": self.session, "startTime": self.at.isoformat(), "kind": "main"})
        self.stamped(type="user", content=[{"text": "<session_context>\nThis is the CLI.</session_context>"}])

    def say(self, words):
        return self.stamped(type="user", content=[{"text": f"<hook_context>Notes</hook_context>\n\n{words}"}])

    def call(self, name, **given):
        for status in ("scheduled", "success"):
            self.stamped(id="m", type="gemini", toolCalls=[{"name": name, "args": given, "status": status}])
        return self

    def run(self, line, output="", *, failed=False):
        answer = {"output": f"Output: {output}" + "\nExit Code: 1" * failed}
        call = {"id": str(self.at), "name": "run_shell_command", "args": {"command": line}}
        call["result"] = [{"functionResponse": {"response": answer}}]
        return self.stamped(type="gemini", toolCalls=[call]).stamped(type="gemini", toolCalls=[call])

    def read(self, path):
        return self.call("read_file", file_path=str(path.relative_to(self.folder)))

    def write(self, path, text):
        return self.call("write_file", file_path=str(path), content=text)

    def edit(self, path, old, new):
        return self.call("replace", file_path=str(path), old_string=old, new_string=new)

    def name(self, title):
        return self.add({"$set": {"summary": title}})
