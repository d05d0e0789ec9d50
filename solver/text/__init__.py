"""Solutions and tables in words, for the window, the command line and the exports."""
