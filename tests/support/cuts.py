"""Files on either side of the client's two limits, with the line at which it cuts each."""

from tests.support.samples import bullets


def _of_units(units, filler, newline="\n"):
    """A hundred lines that are `units` long to the client."""
    body = bullets(99, filler).replace("\n", newline)
    return body + "- end".ljust(units - len(body.encode("utf-16-le")) // 2, ".") + newline


_FRONT_MATTER = "---\nname: x\n---\n\n"
_COMMENT = "<!-- one\ntwo -->\n\n"
_FENCED = "```\n<!-- stays -->\n```\n"
CUTS = {}
for over in (0, 1):
    for name, (text, line) in {
        "lines": (bullets(200 + over), 201),
        "blank edges": ("\n\n" + bullets(200 + over) + "\n \n", 203),
        "ascii": (_of_units(25_000 + over, "x" * 240), 100),
        "chinese": (_of_units(25_000 + over, "记" * 240), 100),
        "emoji": (_of_units(25_000 + over, "😀" * 120), 100),
        "crlf": (_of_units(25_000 + over, "x" * 240, "\r\n"), 100),
        "bom": ("\ufeff" + _of_units(25_000 + over, "x" * 240), 100),
        "front matter, lines": (_FRONT_MATTER + bullets(200 + over), 205),
        "front matter, size": (_FRONT_MATTER + _of_units(25_000 + over, "x" * 240), 104),
        "comment, lines": (bullets(9) + _COMMENT + bullets(191 + over, start=9), 204),
        "comment, crlf": (
            (_COMMENT + _of_units(25_000 + over, "x" * 240)).replace("\n", "\r\n"),
            103,
        ),
        "inline comment, crlf": (_of_units(25_000 + over, "<!-- x -->" * 24, "\r\n"), 100),
        "comment in a fence": (_FENCED + bullets(197 + over), 201),
        "comment in an item": ("- a\n  <!-- stays -->\n" + bullets(198 + over), 201),
    }.items():
        CUTS[f"{name}, {'past' if over else 'at'} the limit"] = (
            text.encode(),
            line if over else None,
        )
