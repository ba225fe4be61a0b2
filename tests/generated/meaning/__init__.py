"""What a generated program means, apart from how it is written."""
