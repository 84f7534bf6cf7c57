"""mzML and mzXML, streamed. No vocabulary, schema or entity is ever fetched."""

import base64
import io
import re
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...dataset import Floats
from ...text import counted
from .. import source as limits
from ..source import CUT_SHORT, Source
from .scans import Scan, make_spectrum

_ROOT = re.compile(rb"<(?:\w+:)?(mzML|mzXML|msRun)\b")
_NUMBER_TYPES = {"MS:1000521": "<f4", "MS:1000523": "<f8", "MS:1000519": "<i4", "MS:1000522": "<i8"}
_MZ, _INTENSITY, _LEVEL = "MS:1000514", "MS:1000515", "MS:1000511"
_ZLIB, _UNCOMPRESSED, _CENTROID, _PROFILE = "MS:1000574", "MS:1000576", "MS:1000127", "MS:1000128"
_CONVERT = "Convert the file again, with zlib or no compression."

_Found = tuple[str, Floats, Floats, bool | None]
"""The name that the file gives a spectrum, its m/z and intensities, and if it is centroided."""


def recognises(data: bytes) -> bool:
    return bool(_ROOT.search(data[:4000].replace(b"\0", b"")))


def read(source: Source) -> list[Scan]:
    """Every MS1 spectrum. Where there are several, each id ends with its number in the file."""
    from lxml import etree  # type: ignore[import-untyped,unused-ignore]

    events = etree.iterparse(
        io.BytesIO(source.data),
        tag=("{*}spectrum", "{*}referenceableParamGroup", "{*}peaks", "{*}dataProcessing"),
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
    )
    found: dict[int, _Found] = {}
    points = number = 0
    try:
        for number, spectrum in enumerate(_spectra(source, (node for _, node in events)), 1):
            if spectrum:
                found[number] = spectrum
                source.check_cells(points := points + len(spectrum[1]))
    except etree.XMLSyntaxError as error:
        raise source.error(f"its XML is damaged at line {error.lineno}. {CUT_SHORT}") from error
    if not found:
        raise source.error("it holds no MS1 spectrum.")
    if len(found) < number:
        source.note(f"Skipped {counted(number - len(found), 'fragment (MS/MS) scan')}.")
    if len(found) == 1:
        return [Scan(make_spectrum(source, source.name, *one[1:])) for one in found.values()]
    return [
        Scan(make_spectrum(source, f"{source.name}#{number}", *one[1:]), {"scan": one[0]})
        for number, one in found.items()
    ]


def _spectra(source: Source, nodes: Iterator[Any]) -> Iterator[_Found | None]:
    """None stands for a fragment spectrum."""
    groups: dict[str, dict[str, Any]] = {}
    all_centroided = None
    for node in nodes:
        match node.tag.rpartition("}")[2]:
            case "referenceableParamGroup":
                groups[node.get("id")] = _terms(node, {})
                continue
            case "dataProcessing":
                all_centroided = node.get("centroided", all_centroided)
            case "spectrum":
                yield _from_mzml(source, node, groups)
            case "peaks":
                yield _from_mzxml(source, node, all_centroided)
        node.clear()


def _terms(node: Any, groups: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """An element's controlled terms by accession, with those of the groups that it refers to."""
    terms = {term.get("accession"): term for term in node.iterfind("{*}cvParam")}
    for reference in node.iterfind("{*}referenceableParamGroupRef"):
        terms |= groups.get(reference.get("ref"), {})
    return terms


def _from_mzml(source: Source, node: Any, groups: dict[str, dict[str, Any]]) -> _Found | None:
    terms = _terms(node, groups)
    if _LEVEL in terms and terms[_LEVEL].get("value") != "1":
        return None
    arrays: dict[str, Floats] = {}
    for array in node.iterfind(".//{*}binaryDataArray"):
        about = _terms(array, groups)
        for kind in about.keys() & {_MZ, _INTENSITY}:
            # Any other term changes how the bytes are to be read.
            for code in about.keys() - {kind, _ZLIB, _UNCOMPRESSED, *_NUMBER_TYPES}:
                name = about[code].get("name", code)
                raise source.error(f"it uses '{name}', which is not supported. {_CONVERT}")
            types = [_NUMBER_TYPES[code] for code in about if code in _NUMBER_TYPES]
            if not types:
                raise source.error(f"it does not say how its numbers are stored. {_CONVERT}")
            arrays[kind] = _decode(source, array.findtext("{*}binary"), types[0], _ZLIB in about)
    if len(arrays) == 1:
        raise source.error("a spectrum lacks its m/z array or its intensity array.")
    centroided = True if _CENTROID in terms else False if _PROFILE in terms else None
    name, empty = node.get("spotID") or node.get("id", ""), np.empty(0)
    return name, arrays.get(_MZ, empty), arrays.get(_INTENSITY, empty), centroided


def _from_mzxml(source: Source, peaks: Any, all_centroided: str | None) -> _Found | None:
    scan = peaks.getparent()
    if scan.get("msLevel", "1") != "1":
        return None
    packing = peaks.get("compressionType", "none")
    content = peaks.get("contentType") or peaks.get("pairOrder", "m/z-int")
    for name, value, known in (
        ("compression", packing, ("none", "zlib")),
        ("layout", content, ("m/z-int",)),
        ("byte order", peaks.get("byteOrder", "network"), ("network",)),
    ):
        if value not in known:
            raise source.error(f"its {name} '{value}' is not supported. {_CONVERT}")
    dtype = ">f8" if peaks.get("precision") == "64" else ">f4"
    pairs = _decode(source, peaks.text, dtype, packing == "zlib")
    flag = scan.get("centroided", all_centroided)
    centroided = None if flag is None else flag in ("1", "true")
    return scan.get("num", ""), pairs[::2], pairs[1::2], centroided


def _decode(source: Source, text: str | None, dtype: str, is_packed: bool) -> Floats:
    data = base64.b64decode(text or "")
    if is_packed and data:
        size = np.dtype(dtype).itemsize
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(data, size * (limits.MAX_CELLS + 1))
        source.check_cells(len(data) // size)
        if not unpacker.eof:
            raise source.error(f"a compressed spectrum is incomplete. {CUT_SHORT}")
    return np.frombuffer(data, dtype).astype(float)
