"""A folder for each command. One builds on another only through that folder's `__init__.py`."""
