"""A person's requests that take several operations, shared by the command line and the Python client.

They run in the caller's process, on a `Studio` or on a `StudioClient`, so they call only declared operations.
Every command loads these modules, which is why they import the heavy ones inside their functions.
"""
