"""Speed and memory, measured on the real command in processes of its own."""
