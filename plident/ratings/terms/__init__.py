"""The energy terms. A model is a sum of them, and a score is an energy with its sign turned."""
