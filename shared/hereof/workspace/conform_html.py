"""A conformed copy as one page of HTML, which needs no other file."""

from html import escape

from hereof.domain.redline import Run
from hereof.workspace.conform import ConformedCopy, Notice, Paragraph

_STYLE = """
body { font: 11pt/1.5 Georgia, serif; max-width: 46em; margin: 2em auto; padding: 0 1em }
p, h2, blockquote { white-space: pre-line }
aside { border: 1px solid #b07d00; background: #fffaeb; padding: 0 1em; margin: 1em 0 }
h2 { font-size: 1.05em }
blockquote { margin: .3em 0 1em 1.5em; color: #444 }
del { color: #a61b1b }
ins { color: #14479e; text-decoration: underline double }
"""
_TAGS = {"deleted": "del", "inserted": "ins"}


def as_html(copy: ConformedCopy) -> bytes:
    asides = (
        f"<aside><h2>{escape(heading)}</h2><ul>{''.join(map(_notice, notices))}</ul></aside>"
        for heading, notices in copy.notices.items()
    )
    lines = (
        '<!doctype html><html><head><meta charset="utf-8">',
        f"<title>{escape(copy.title)}</title><style>{_STYLE}</style></head><body>",
        f"<h1>{escape(copy.title)}</h1><p><em>{escape(copy.summary)}</em></p>",
        *asides,
        "<main>",
        *map(_paragraph, copy.paragraphs),
        "</main></body></html>",
    )
    return "\n".join(lines).encode()


def _notice(notice: Notice) -> str:
    subject = (
        f"<strong>{escape(notice.subject)}.</strong> "
        if notice.quotation
        else escape(notice.subject)
    )
    quotation = f"<blockquote>{escape(notice.quotation)}</blockquote>" if notice.quotation else ""
    return f"<li>{subject}{escape(notice.detail)}{quotation}</li>"


def _paragraph(paragraph: Paragraph) -> str:
    tag = "h2" if paragraph.is_title else "p"
    indent = f' style="margin-left: {2 * paragraph.depth}em"' if paragraph.depth else ""
    return f"<{tag}{indent}>{''.join(map(_run, paragraph.runs))}</{tag}>"


def _run(run: Run) -> str:
    tag = _TAGS.get(run.kind)
    return f"<{tag}>{escape(run.text)}</{tag}>" if tag else escape(run.text)
