"""Every operation, once. The window and the command line both call these."""
