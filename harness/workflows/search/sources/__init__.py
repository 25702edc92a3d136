"""Where the inputs of a search come from. Each file has one `Source`, or a part of one."""
