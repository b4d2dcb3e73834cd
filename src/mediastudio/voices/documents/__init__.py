"""Readers that turn a book's file into headings and paragraphs. They all block."""
