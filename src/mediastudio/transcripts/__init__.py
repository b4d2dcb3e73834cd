"""Words with their times and speakers, and what is made from them. Nothing here needs a model or a database."""
