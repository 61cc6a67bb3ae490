"""From YAML to typed, frozen rules. Raw mappings do not leave this layer."""
