"""What a desktop expects of a program: a menu entry, help, and a memory for its layout."""
