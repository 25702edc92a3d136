"""A booklet as one HTML page that loads nothing. Browsers draw its MathML by themselves."""

import base64

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.formats.statements.pandoc import Element
from harness.formats.statements.pdf import picture_as_svg
from harness.formats.statements.pictures import Picture
from harness.formats.statements.sheet import Booklet, Sheet


def as_page(booklet: Booklet) -> bytes:
    def html(sheet: Sheet, blocks: list[Element]) -> Markup:
        text = sheet.written(blocks, "html")
        for name, picture in sheet.body.pictures.items():
            # pandoc would embed a PDF, but it becomes a drawing here.
            text = text.replace(f'<embed src="{name}"', f'<img src="{name}"')
            if name in text:
                text = text.replace(f'src="{name}"', f'src="{_embedded(picture)}"')
        return Markup(text)

    environment = Environment(
        loader=PackageLoader("harness.formats.statements", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    template = environment.get_template("booklet.html")
    return template.render(booklet=booklet, html=html, embedded=_embedded).encode()


def _embedded(picture: Picture) -> str:
    kind, content = picture.media_type, picture.content
    if picture.kind == "pdf":
        kind, content = "image/svg+xml", picture_as_svg(picture)
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
