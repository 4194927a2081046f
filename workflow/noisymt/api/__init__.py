"""What the commands and the Python functions do: gather a user's texts, evaluate, and write."""
