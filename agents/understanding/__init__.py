"""What a message means: intent, language, mood and slots, worked out on the CPU."""
