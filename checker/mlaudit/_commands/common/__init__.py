"""What commands have in common: the arguments of a check, and the writing of their files."""
