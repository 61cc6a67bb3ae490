"""Lines and files: from a call to the bytes of an event, wherever they go."""
