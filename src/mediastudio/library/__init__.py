"""Assets: their rows, their bytes, and real files made from them."""
