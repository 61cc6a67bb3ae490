"""How each kind of benchmark is found, read and shown: MLPerf's logs, and DAWNBench's entries."""
