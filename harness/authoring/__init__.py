"""What a setter imports to write a problem down."""
