"""From a user's wishes to a job, and from a job to a finished process."""
