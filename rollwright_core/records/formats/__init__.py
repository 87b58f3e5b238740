"""The file formats, one module or folder each. `files.py` lists them."""
