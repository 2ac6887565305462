"""`brain connect`: adding our server and hooks to a client's settings, and taking them out again."""
