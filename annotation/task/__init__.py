"""What annotators are asked: the question, the labels and the language."""
