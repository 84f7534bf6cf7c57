"""PubMed XML, read one article at a time."""

import re
from collections.abc import Iterator
from typing import Any

from ...errors import InputError
from ..source import CUT_SHORT
from .abstract import Abstract, tidy_abstract

_MATHML = "{http://www.w3.org/1998/Math/MathML}math"
_XML_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\s]*<")


def recognises(start: bytes) -> bool:
    return bool(_XML_START.match(start.replace(b"\0", b"")))


def read(stream: Any) -> Iterator[Abstract]:
    """No DTD or entity is fetched, from the network or the disk."""
    from lxml import etree  # type: ignore[import-untyped,unused-ignore]

    articles = etree.iterparse(
        stream, tag=("PubmedArticle", "PubmedBookArticle"), resolve_entities=False, no_network=True
    )
    try:
        for _, article in articles:
            yield _abstract(article)
            article.clear()
    except etree.XMLSyntaxError as error:
        raise InputError(f"its XML is damaged at line {error.lineno}. {CUT_SHORT}") from error


def _abstract(article: Any) -> Abstract:
    citation = article[0]
    body = next(citation.iterchildren("Article"), citation)
    sections = body.findall("Abstract/AbstractText") or citation.findall(
        "OtherAbstract/AbstractText"
    )
    date = next(body.iter("PubDate"), None)
    return tidy_abstract(
        citation.findtext("PMID", ""),
        _text(body.find("ArticleTitle")) or _text(body.find("Book/BookTitle")),
        " ".join(map(_labelled, sections)),
        authors=map(_author, body.iterfind("AuthorList/Author")),
        journal=body.findtext("Journal/Title") or _text(body.find("Book/BookTitle")),
        date=_text(date),
        doi=article.findtext("PubmedData/ArticleIdList/ArticleId[@IdType='doi']", ""),
        retracted=any(kind.text == "Retracted Publication" for kind in body.iter("PublicationType"))
        or any(
            link.get("RefType") == "RetractionIn" for link in citation.iter("CommentsCorrections")
        ),
    )


def _author(author: Any) -> str:
    parts = {part.tag: part.text for part in author}
    name = " ".join(filter(None, map(parts.get, ("LastName", "Initials"))))
    return name or _text(author.find("CollectiveName"))


def _labelled(section: Any) -> str:
    label = section.get("Label", "UNLABELLED")
    return _text(section) if label in ("", "UNLABELLED") else f"{label}: {_text(section)}"


def _text(element: Any) -> str:
    """With what stands inside inline markup. A formula loses the indentation of its parts."""
    if element is None:
        return ""
    for formula in list(element.iter(_MATHML)):
        written = "".join(part.strip() for part in formula.itertext())
        formula.clear(keep_tail=True)
        formula.text = written
    return "".join(element.itertext()).strip()
