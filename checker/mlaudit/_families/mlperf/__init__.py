"""Results that are folders of logs, in packages as MLPerf lays them out."""
