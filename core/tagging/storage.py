"""The tagger file: a ZIP archive of a JSON header and tables of numbers. It holds no code."""

import io
import json
import zipfile
from typing import Any, get_args

import numpy as np

from ..errors import InputError
from .hashing import Array, Table
from .knowledge import Knowledge
from .lexicon import Lexicon, Matching
from .model import Method, Model

FORMAT = "markerlab tagger"
VERSION = 1
MAX_UNPACKED_BYTES = 200_000_000


def dump(model: Model, description: str) -> bytes:
    """The same model always gives the same bytes."""
    header = {
        "format": FORMAT,
        "version": VERSION,
        "description": description,
        "method": model.method,
        "matching": model.knowledge.lexicon.matching,
        "unit": model.unit,
        "transitions": model.transitions.tolist(),
        "calibration": model.calibration.tolist(),
    }
    tables = {
        "weights": model.weights,
        "names": model.knowledge.lexicon.names,
        "words": model.knowledge.lexicon.words,
        "endings": model.knowledge.endings,
        "usage": model.knowledge.usage,
    }
    members = {"header.json": json.dumps(header, indent=1).encode()}
    for name, table in tables.items():
        # The gaps between keys, a byte plane at a time, pack to half the size of the keys.
        gaps = np.diff(table.keys, prepend=np.uint32(0)).astype("<u4")
        members[f"{name}.keys"] = gaps.view(np.uint8).reshape(-1, 4).T.tobytes()
        members[f"{name}.values"] = table.values[:-1].tobytes()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def load(data: bytes, name: str) -> tuple[Model, str]:
    """A model and its description."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{name}: unpacked, it is larger than the limit of "
                    f"{MAX_UNPACKED_BYTES / 1e6:.0f} MB for a tagger. Check that it is one."
                )
            header = json.loads(archive.read("header.json"))
            if header["format"] != FORMAT or header["version"] < 1:
                raise ValueError
            if header["version"] > VERSION:
                raise InputError(
                    f"{name}: a newer release of markerlab wrote this tagger. "
                    "Update markerlab, or train the tagger again with this release."
                )
            return _model(archive, header), str(header["description"])
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib and json each fail in several ways
        raise InputError(
            f"{name}: it is not a markerlab tagger, or it is damaged. Copy it again, or train "
            "one with 'python -m markerlab.core.tagging train'."
        ) from error


def _model(archive: zipfile.ZipFile, header: dict[str, Any]) -> Model:
    def table(name: str, kind: type, *width: int) -> Table:
        planes = np.frombuffer(archive.read(f"{name}.keys"), np.uint8).reshape(4, -1)
        keys = np.cumsum(planes.T.copy().view("<u4"), dtype=np.uint32)
        values: Array = np.frombuffer(archive.read(f"{name}.values"), kind)
        if np.any(keys[1:] <= keys[:-1]):
            raise ValueError
        return Table.of(keys, values.reshape(len(keys), *width))

    def numbers(name: str, *shape: int) -> Array:
        return np.asarray_chkfinite(header[name], float).reshape(shape)

    method, matching = header["method"], header["matching"]
    if method not in get_args(Method) or matching not in get_args(Matching):
        raise ValueError
    rows, labels = (5, 5) if method == "structured" else (6, 3)
    lexicon = Lexicon(matching, table("names", np.uint8), table("words", np.uint8))
    return Model(
        method,
        Knowledge(lexicon, table("endings", np.uint8), table("usage", np.uint8)),
        table("weights", np.int8, labels),
        float(numbers("unit")),
        numbers("transitions", rows, labels),
        numbers("calibration", 4),
    )
