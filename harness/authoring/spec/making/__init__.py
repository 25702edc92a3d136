"""Writing inputs that meet the rules: random, adversarial, or simpler than a given one."""
