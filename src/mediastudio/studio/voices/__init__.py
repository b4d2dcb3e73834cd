"""Operations on voices, and on the scripts and auditions that they speak."""
