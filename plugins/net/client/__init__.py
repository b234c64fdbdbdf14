"""The client: a plain resource for systems, and a thread that does the waiting."""
