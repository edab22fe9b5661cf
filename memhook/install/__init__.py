"""Registering the hooks with the client, and checking that they run."""
