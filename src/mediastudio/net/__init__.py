"""Moving files over HTTP."""
