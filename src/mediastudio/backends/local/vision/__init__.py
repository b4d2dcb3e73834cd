"""Answering questions about pictures, video and recordings with a vision-language model."""
