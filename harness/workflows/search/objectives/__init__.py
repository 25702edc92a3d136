"""What a search looks for. Each file has one `Objective`."""
