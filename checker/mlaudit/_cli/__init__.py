"""One module for each command: arguments in, a call, and a renderer."""
