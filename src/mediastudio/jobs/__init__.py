"""The durable queue, and the engine that works through it."""
