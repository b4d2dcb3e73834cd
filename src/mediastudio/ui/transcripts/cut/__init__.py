"""The Cut mode: striking words, proposals, chapters, and the side panel that tidies a recording up."""
