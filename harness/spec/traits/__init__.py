"""The ways in which values can be special, such as descending or a star."""
