"""The two places where a job can run, behind one protocol."""
