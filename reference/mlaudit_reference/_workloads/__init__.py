"""One folder for each benchmark of the mini suite, and the data that several of them share."""
