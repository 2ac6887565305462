"""Speed and memory, beside baselines from the same run. `make bench` runs it; it needs Linux."""
