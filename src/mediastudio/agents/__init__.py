"""The local agents: who they are, what they have called, and what they have asked the person."""
