"""Terminal views, plots and LaTeX reports."""
