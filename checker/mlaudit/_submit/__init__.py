"""What a submitter does with a package: laying it out, choosing its runs, and archiving it."""
