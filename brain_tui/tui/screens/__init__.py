"""The dialogs that open over the home screen."""
