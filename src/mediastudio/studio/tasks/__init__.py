"""The built-in task kinds, one to a file. `jobs.task_kind` says what each has to offer."""
