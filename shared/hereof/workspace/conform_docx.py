"""A conformed copy as a Word file. A redline's changes are Word's own tracked changes."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import count

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches
from docx.text.paragraph import Paragraph

from hereof.domain.redline import Run
from hereof.workspace.conform import ConformedCopy

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_docx(copy: ConformedCopy) -> bytes:
    document = docx.Document()
    document.core_properties.author = "hereof"
    document.add_heading(_clean(copy.title), level=0)
    document.add_paragraph().add_run(_clean(copy.summary)).italic = True
    for heading, notices in copy.notices.items():
        document.add_heading(heading, level=1)
        for notice in notices:
            item = document.add_paragraph(style="List Bullet")
            item.add_run(_clean(notice.subject)).bold = bool(notice.quotation)
            item.add_run(f". {_clean(notice.detail)}" if notice.detail else "")
            if notice.quotation:
                document.add_paragraph(_clean(notice.quotation), style="Quote")
    # add_paragraph searches the whole body each time; inserting before a last one does not.
    end = document.add_paragraph()
    title_style, ids = document.styles["Heading 2"], count(1)
    for each in copy.paragraphs:
        paragraph = end.insert_paragraph_before()
        if each.is_title:
            paragraph.style = title_style
        paragraph.paragraph_format.left_indent = Inches(0.4 * each.depth)
        if copy.notices and each is copy.paragraphs[0]:
            paragraph.paragraph_format.page_break_before = True
        for run in each.runs:
            _add_run(paragraph, run, ids)
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def _add_run(paragraph: Paragraph, run: Run, ids: Iterator[int]) -> None:
    element = paragraph.add_run(_clean(run.text)).element
    if run.kind == "same":
        return
    attributes = {qn("w:id"): str(next(ids)), qn("w:author"): "hereof"}
    change = OxmlElement("w:ins" if run.kind == "inserted" else "w:del", attributes)
    element.addprevious(change)
    change.append(element)
    for text in element.findall(qn("w:t")) if run.kind == "deleted" else ():
        text.tag = qn("w:delText")


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
