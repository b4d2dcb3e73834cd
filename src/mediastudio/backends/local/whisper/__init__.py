"""Speech recognition on this computer: Whisper on CTranslate2."""

import os

# Otherwise every layer of the encoder asks the system anew for 100 MB, which takes a third of its time.
# CTranslate2 reads this as it is imported, so it is set before any module here can import that.
os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "512")
