"""Files, numbers and words. Nothing here knows of logs or rules."""
