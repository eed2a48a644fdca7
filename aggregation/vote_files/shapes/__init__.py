"""The shapes that votes can have. Each is brought into one: a row for each vote."""
