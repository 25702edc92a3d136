"""Valid inputs that differ a little from a given one."""
