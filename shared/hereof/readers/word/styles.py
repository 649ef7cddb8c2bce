"""Formatting, whether it is set on the text itself or inherited through styles."""

from hereof.readers.word.package import Element, W, whole_number

Format = dict[str, str]

_OFF = ("0", "false", "off", "none")
_OF_RUNS = {
    W + name: name for name in ("b", "u", "strike", "dstrike", "vanish", "vertAlign", "rStyle")
}
_OF_PARAGRAPHS = {W + name: name for name in ("pStyle", "outlineLvl", "numId", "ilvl")}
_LONGEST_INHERITANCE = 50
_BODY_TEXT_LEVEL = 9


def is_on(format: Format, name: str) -> bool:
    return format.get(name, "0") not in _OFF


def heading_depth(paragraph: Format) -> int | None:
    depth = whole_number(paragraph.get("outlineLvl"))
    return None if depth == _BODY_TEXT_LEVEL else depth


class Styles:
    def __init__(self, root: Element) -> None:
        self._elements = {style.get(W + "styleId", ""): style for style in root.iter(W + "style")}
        self._resolved: dict[str, Format] = {}
        self._default = next(
            (
                name
                for name, style in self._elements.items()
                if style.get(W + "type") == "paragraph"
                and style.get(W + "default") in ("1", "true")
            ),
            "",
        )

    def of_paragraph(self, properties: Element | None) -> Format:
        own = _paragraph_format(properties)
        return self.named(own.get("pStyle", self._default)) | own

    def of_run(self, properties: Element | None, paragraph: Format) -> Format:
        own = _read(properties, _OF_RUNS)
        if not own:
            return paragraph
        return paragraph | (self.named(own["rStyle"]) if "rStyle" in own else {}) | own

    def named(self, name: str) -> Format:
        if name not in self._resolved:
            format: Format = {}
            style = self._elements.get(name)
            for _ in range(_LONGEST_INHERITANCE):
                if style is None:
                    break
                own = _paragraph_format(style.find(W + "pPr")) | _read(
                    style.find(W + "rPr"), _OF_RUNS
                )
                own |= _read(style, {W + "name": "name", W + "basedOn": "basedOn"})
                if "numId" in own:
                    own["numberedBy"] = style.get(W + "styleId", "")
                format = own | format
                style = self._elements.get(own.get("basedOn", "\0"))
            self._resolved[name] = format
        return self._resolved[name]


def _paragraph_format(properties: Element | None) -> Format:
    numbering = None if properties is None else properties.find(W + "numPr")
    return _read(properties, _OF_PARAGRAPHS) | _read(numbering, _OF_PARAGRAPHS)


def _read(properties: Element | None, names: dict[str, str]) -> Format:
    if properties is None:
        return {}
    return {
        names[child.tag]: child.get(W + "val", "1") for child in properties if child.tag in names
    }
