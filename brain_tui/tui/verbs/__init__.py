"""What the keys do. Each function is named by one row of `actions.py`, and is given the home screen."""
