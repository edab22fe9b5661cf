"""Finds moved entries again: for `search`, and for a prompt that needs one."""
