"""What happens in a job's own process. Only the trainers and the observers import a framework."""
