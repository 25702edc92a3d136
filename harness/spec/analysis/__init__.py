"""What the rules ask of each value, worked out before any is drawn."""
