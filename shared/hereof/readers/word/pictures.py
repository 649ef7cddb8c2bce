"""Pictures that are large enough to be a pasted table or a scanned page."""

import io

from hereof.ports.ocr import Ocr
from hereof.readers.lines import Line
from hereof.readers.word.package import Element, Package, whole_number

_IMAGE = "{http://schemas.openxmlformats.org/drawingml/2006/main}blip"
_EMBEDDED = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}embed"
_UNITS_IN_A_POINT = 12_700
# In square points: about a sixteenth of a page. Logos and signatures are smaller.
_SMALLEST = 29_000
_MOST_PIXELS = 50_000_000
_LONGEST_SIDE = 2200


def large_picture(drawing: Element) -> tuple[str, float] | None:
    """The id of the drawing's image and its width in points, if it could hold a contract's text."""
    extent, image = drawing.find("*/{*}extent"), next(drawing.iter(_IMAGE), None)
    if extent is None or image is None:
        return None
    width, height = ((whole_number(extent.get(s)) or 0) / _UNITS_IN_A_POINT for s in ("cx", "cy"))
    return (image.get(_EMBEDDED, ""), width) if width * height >= _SMALLEST else None


def read_picture(package: Package, name: str, width: float, ocr: Ocr | None) -> list[Line] | None:
    """None if it could not be read."""
    from PIL import Image

    from hereof.readers.pdf.layout import lay_out
    from hereof.readers.pdf.marks import Sheet
    from hereof.readers.pdf.scans import as_png, recognise

    try:
        formats = ("PNG", "JPEG", "GIF", "BMP", "TIFF")
        source = Image.open(io.BytesIO(package.attachment(name)), formats=formats)
        if source.width * source.height > _MOST_PIXELS:
            return None
        source.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        paper = Image.new("RGBA", source.size, "white")
        image = Image.alpha_composite(paper, source.convert("RGBA")).convert("L")
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    sheet = Sheet(width, width * image.height / image.width, [], [], [])
    words = recognise(sheet, as_png(image), ocr)
    return None if words is None else lay_out(sheet._replace(words=words))
