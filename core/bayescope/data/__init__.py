"""Observations, and where they come from: generators and tables."""
