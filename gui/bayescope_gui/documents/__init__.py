"""The study as a document: opening, importing, following, saving and recovering."""
