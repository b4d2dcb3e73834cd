"""The Activity workspace: spending, its limits, and the organization's jobs."""
