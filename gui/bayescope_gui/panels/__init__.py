"""Controls. Each shows the study and turns what the user does into an edit."""
