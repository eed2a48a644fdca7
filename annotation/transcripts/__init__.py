"""Timed transcripts: reading WebVTT and SRT, and when each line of a text is spoken."""
