"""Operations for local agents, and the person's operations on them."""
