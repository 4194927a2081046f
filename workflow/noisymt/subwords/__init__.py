"""From raw text to the pieces that systems read, and back."""
