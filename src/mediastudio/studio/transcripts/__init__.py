"""Operations on transcripts, and on questions about a file."""
