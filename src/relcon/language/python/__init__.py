"""The Python back end: shapes and rules as loops over indexed records."""
