"""What a user specifies, its defaults and its parsing; beliefs and `fit`."""

from bayescope.late import late_modules

late_modules(
    __name__, "agreement", "check_wording", "kinds", "new_groups", "process_evidence", "remedies", "rescaling", "stored"
)
