"""What a reader sees in a file: text, tables and links, with their positions."""
