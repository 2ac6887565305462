"""One module for each tool's files, ours included. `registry.FORMATS` lists them."""
