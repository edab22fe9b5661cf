"""Files, the lock, the swap, trust, and the private store."""
