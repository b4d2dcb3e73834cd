"""Speech recognition on this computer: Whisper on CTranslate2."""
