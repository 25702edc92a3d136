"""Drawing inputs that meet the rules."""
