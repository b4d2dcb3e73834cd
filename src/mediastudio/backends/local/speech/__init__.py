"""What the local speech models share: their voices, and turning a text into sound."""
