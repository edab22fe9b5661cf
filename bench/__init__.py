"""Scripts that produce the figures in docs/. Run them with `python -m`."""
