"""Agents in the window: who they are, how to connect them, and what they ask."""
