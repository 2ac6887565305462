"""A small shop with instructions, and answers about them."""

import json

from tests.sync.checkouts import one, repository

PORT, TAX, TASTE = "The server listens on port 8080.", "Tax is 19 percent.", "Keep functions short."
SERVER = "import os\n\nHOST = 'localhost'\nPORT = 8080\nWORKERS = 4\n"
FILES = {
    "CLAUDE.md": f"# Shop\n\n- {PORT}\n- {TAX}\n- {TASTE}\n",
    "src/server.py": SERVER,
    "src/tax.py": "PERCENT = 20\n",
}
IN_SERVER, IN_TAX = (
    {"path": "src/server.py", "quote": "PORT = 8080"},
    {"path": "src/tax.py", "quote": "PERCENT = 20"},
)


def shop_in(folder, brain, **more):
    top = repository(folder / "shop", FILES | more.get("files", {}))
    brain.sync.follow(top)
    return top


def holds(brain, says=PORT, *proofs, **more):
    claim = {
        "id": one(brain, says).id,
        "says": says,
        "verdict": "holds",
        "proof": list(proofs or [IN_SERVER]),
    }
    return claim | more


def false(brain, says=TAX, rewrite="Tax is 20 percent.", **more):
    return holds(brain, says, IN_TAX, verdict="false", reason="It is 20.", rewrite=rewrite) | more


def answer(*claims, **more):
    return json.dumps({"claims": claims, **more})


def verified(brain, top, *claims):
    brain.proofs.prompt(top)
    return brain.proofs.answer(answer(*claims), top)


def items(brain, rule):
    return [item for item in brain.review() if item.rule == rule]
