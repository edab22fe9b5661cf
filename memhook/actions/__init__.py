"""What memhook can do to a memory. Each module reads, asks the policy, and has the editor write."""
