"""SQLite: tables, migrations and transactions."""
