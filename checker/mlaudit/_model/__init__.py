"""What a check works with and what it returns. It lies above the rules, because a report holds its own."""
