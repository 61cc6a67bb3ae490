"""The review report: one HTML file, with its styles, scripts and data inside it."""
