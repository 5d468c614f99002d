"""Files that are not plain text tables. Each module is imported only when one is met."""
