"""The studies that the dialog's tests share with those of the library's export."""

from tests.core.export.studies import lesson, named

__all__ = ["lesson", "named"]
