"""One analysis as its user saw it, for the report."""

from dataclasses import dataclass, field

import pandas as pd

from .exports import Figure


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    subject: str
    """The name of the data set or abstracts that it is about."""
    fingerprint: str | None
    """That of the study when this was shown. None if it does not depend on a study."""
    findings: tuple[str, ...]
    caveats: tuple[str, ...]
    methods: tuple[str, ...]
    figures: dict[str, Figure]
    tables: dict[str, pd.DataFrame]
    versions: str
    """Of the software that made it."""
    is_superseded: bool = False
    """Whether its page has since been asked for a result with other settings."""
    basis: tuple[str, str] | None = None
    """A name for the settings that it shares with other sections, and a hash of their values."""
    others: dict[str, str] = field(default_factory=dict)
    """The fingerprints of any further studies that it is about, by name."""

    def is_same(self, other: "Section | None") -> bool:
        return (
            other is not None
            and vars(self) | {"tables": list(self.tables)}
            == vars(other) | {"tables": list(other.tables)}
            and all(
                table is other.tables[name] or table.equals(other.tables[name])
                for name, table in self.tables.items()
            )
        )
