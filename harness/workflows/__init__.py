"""What each command does. A workflow takes the engine, tells of events, and returns a result."""
