"""Where agents keep things, what they load, and other tools' formats. Nothing here changes a file."""
