"""Who speaks when: segmentation, a speaker encoder and clustering."""
