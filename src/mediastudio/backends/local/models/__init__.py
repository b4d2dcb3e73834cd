"""The built-in local models, one to a module. Each imports its heavy libraries only when it runs."""
