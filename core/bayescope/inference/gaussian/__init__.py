"""The engine for Gaussian noise, which is exact from sufficient statistics."""
