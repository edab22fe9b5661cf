"""Every read and write of a memory folder."""
