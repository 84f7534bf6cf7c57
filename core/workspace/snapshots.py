"""Reading a published snapshot without making it a workspace."""

from ..report.section import Section
from .cache import Cache
from .registry import Listing
from .saving import SECTION, STUDY


def read_snapshot(cache: Cache, snapshot: Listing) -> tuple[list[Section], dict[str, str]]:
    """Its sections, and the fingerprint of each of its studies."""

    def read() -> tuple[list[Section], dict[str, str]]:
        entries, folder = snapshot.manifest.entries, snapshot.folder
        sections = [folder.read(entry) for entry in entries if entry.kind == SECTION]
        return sections, {e.name: folder.read(e).fingerprint for e in entries if e.kind == STUDY}

    return cache.get(("snapshot", snapshot.id), read)
