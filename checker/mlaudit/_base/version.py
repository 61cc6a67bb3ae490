"""The build reads the version from here."""

VERSION = "0.2.0"
