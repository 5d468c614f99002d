"""The three tabs. Each owns its state, and none imports another."""
