"""Re-proves a certificate, with code of its own and no search."""
