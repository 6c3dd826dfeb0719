"""The methods that look for a proof, and the ladder that tries them in turn."""
