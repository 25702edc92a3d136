"""Our own layout. `load` runs in the judge, and the rest in the process that hosts the code."""
