"""A booklet as one HTML page that loads nothing. Browsers draw its MathML by themselves."""

import base64
import mimetypes
from collections.abc import Callable

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.data.files import shown
from harness.formats.statements import pandoc
from harness.formats.statements.body import Picture
from harness.formats.statements.pandoc import Element
from harness.formats.statements.pdf import picture_as_svg
from harness.formats.statements.sheet import Booklet, Sheet


def as_page(booklet: Booklet, warn: Callable[[str], object]) -> bytes:
    def html(sheet: Sheet, blocks: list[Element]) -> Markup:
        text, remarks = pandoc.write(blocks, sheet.body.version, "--to=html", "--mathml")
        for remark in remarks:
            warn(f"{shown(sheet.path)}: {remark}")
        for name, picture in sheet.body.pictures.items():
            text = text.replace(f'src="{name}"', f'src="{_embedded(picture)}"')
        return Markup(text)

    environment = Environment(
        loader=PackageLoader("harness.formats.statements", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    return environment.get_template("booklet.html").render(booklet=booklet, html=html).encode()


def _embedded(picture: Picture) -> str:
    kind, _ = mimetypes.guess_type(picture.name)
    content = picture.content
    if kind == "application/pdf":
        kind, content = "image/svg+xml", picture_as_svg(picture)
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
