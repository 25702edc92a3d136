"""From a source file, an executable or a command line to something that can be run."""
