"""Background jobs, and the worker process that runs the slow ones."""
