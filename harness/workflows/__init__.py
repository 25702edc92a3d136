"""What each command does. A workflow takes a toolset, tells of events, and returns a result."""
