"""The typed, versioned format of a certificate."""
