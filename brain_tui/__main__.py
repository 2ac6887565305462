from brain_tui.cli import main

main()
