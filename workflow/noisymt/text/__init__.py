"""What a text holds: its language, spans, numbers, slang and remarks."""
