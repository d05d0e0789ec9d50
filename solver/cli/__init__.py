"""The command line. Nothing here loads Qt."""
