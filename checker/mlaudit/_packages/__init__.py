"""Where results, systems and code lie: in folders, packages, entries and archives."""
