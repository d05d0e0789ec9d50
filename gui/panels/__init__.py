"""The side panel and the table."""
