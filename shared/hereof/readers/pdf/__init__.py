"""PDF files: their text layer where there is one, and OCR where there is not."""
