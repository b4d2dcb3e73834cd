"""The person's own colours and logo, samples of looks, and previews of local models."""
