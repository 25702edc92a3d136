"""The drivers that call a solution's function, each a template with a module that fills it."""
