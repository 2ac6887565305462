"""The home screen and the dialogs over it."""
