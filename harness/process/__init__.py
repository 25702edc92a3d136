"""Running programs under limits. This layer reports facts and knows no verdicts."""
