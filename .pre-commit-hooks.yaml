- id: brain-audit
  name: brain audit
  description: Check what CLAUDE.md, AGENTS.md, rules and skills say against the code.
  entry: brain audit --strict
  language: python
  pass_filenames: false
  always_run: true
