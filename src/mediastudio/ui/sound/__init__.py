"""Playing and recording sound. Only child processes touch the sound server, or import Qt Multimedia.

Qt aborts its process if a stream is opened just after the sound server has died, blocks if the server hangs,
and never connects to a server a second time. A child can be killed and started again.
"""
