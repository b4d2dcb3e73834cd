"""Words with their times and speakers, and what is made from them, with no model and no database."""
