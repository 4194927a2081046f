"""The options that help a system through noisy text. See docs/robustness.md."""
