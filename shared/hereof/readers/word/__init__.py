"""Word files, read as they would print with every tracked change accepted."""
