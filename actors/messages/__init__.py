"""What each actor can be asked: a protocol for each, which callers know in place of the actor itself."""
