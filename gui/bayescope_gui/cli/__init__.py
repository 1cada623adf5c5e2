"""The command line."""

import os

# The matrices here are small: BLAS threads would only spin, and take a core from reading and painting.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
