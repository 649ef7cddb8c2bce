"""PDF files written in code. Positions are in points from the top left of a Letter page."""

import io

import pypdfium2
from reportlab.lib.pagesizes import letter
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT = letter
LEFT, RIGHT, TOP, BOTTOM = 72, 540, 90, 700


class Pdf:
    """Writes down the page from `y`. Every method returns the builder, so that calls chain."""

    def __init__(self, font="Times-Roman", size=11, **options):
        self._file = io.BytesIO()
        self.canvas = Canvas(self._file, pagesize=letter, invariant=True, **options)
        self.font, self.size = font, size
        self.y = TOP
        self.number = 1
        # Called with the builder as each page ends, to draw its header and footer.
        self.furniture = None

    def put(self, x, y, text, font=None, size=None):
        self.canvas.setFont(font or self.font, size or self.size)
        self.canvas.drawString(x, HEIGHT - y, text)
        return self

    def rule(self, x1, y1, x2, y2):
        self.canvas.setLineWidth(0.6)
        self.canvas.line(x1, HEIGHT - y1, x2, HEIGHT - y2)
        return self

    def line(self, *runs, x=LEFT):
        """Each run is text, or (text, "bold" | "underlined" | "struck" | "raised")."""
        for run in runs:
            text, style = (run, None) if isinstance(run, str) else run
            font = "Times-Bold" if style == "bold" else self.font
            size, rise = (0.6 * self.size, 4) if style == "raised" else (self.size, 0)
            self.put(x, self.y - rise, text, font, size)
            end = x + self.canvas.stringWidth(text, font, size)
            if style in ("struck", "underlined"):
                y = self.y + (-0.28 if style == "struck" else 0.12) * size
                self.rule(x, y, end, y)
            x = end
        self.y += 1.2 * self.size
        return self

    def paragraphs(self, *texts, left=LEFT, right=RIGHT):
        for text in texts:
            for line in simpleSplit(text, self.font, self.size, right - left):
                if self.y > BOTTOM:
                    self.page()
                self.line(line, x=left)
            self.y += 0.8 * self.size
        return self

    def table(self, rows, xs, ruled=True, bold_rows=0, height=20):
        """`xs` are the columns' edges. "<" merges a cell to the left, and "^" upward."""
        for number, row in enumerate(rows):
            top, bottom = self.y, self.y + height
            for column, text in enumerate(row):
                left, right = xs[column], xs[column + 1]
                if text not in ("<", "^"):
                    self.put(left + 4, top + 14, text, "Times-Bold" if number < bold_rows else None)
                if ruled and text != "<":
                    self.rule(left, top, left, bottom)
                if ruled and text != "^":
                    self.rule(left, top, right, top)
            if ruled:
                self.rule(xs[-1], top, xs[-1], bottom)
            self.y = bottom
        if ruled:
            self.rule(xs[0], self.y, xs[-1], self.y)
        self.y += 24
        return self

    def picture(self, image, left=0, top=0, width=WIDTH, height=HEIGHT):
        self.canvas.drawImage(ImageReader(image), left, HEIGHT - top - height, width, height)
        return self

    def page(self):
        if self.furniture:
            self.furniture(self)
        self.canvas.showPage()
        self.y, self.number = TOP, self.number + 1
        return self

    def bytes(self):
        self.page().canvas.save()
        return self._file.getvalue()


def pdf_of(*paragraphs):
    return Pdf().paragraphs(*paragraphs).bytes()


def picture_of(pdf, page=0):
    """A page as a scanner would see it."""
    return pypdfium2.PdfDocument(pdf)[page].render(scale=2.5, grayscale=True).to_pil().copy()


def scan_of(*paragraphs):
    """One page with no text layer."""
    return Pdf().picture(picture_of(pdf_of(*paragraphs))).bytes()
