"""Puts a project's task to a language model, and stores the answers as that model's."""
