"""The database: tables, queries and the writer. The only place with SQL."""
