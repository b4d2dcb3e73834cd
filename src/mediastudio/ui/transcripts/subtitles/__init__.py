"""The Subtitles mode: the list of cues, their lane under the waveform, and the translations."""
