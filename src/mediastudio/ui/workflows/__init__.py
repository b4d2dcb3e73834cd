"""The Workflows workspace: a sheet of rows and steps, and the chosen step's form."""
