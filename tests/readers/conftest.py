import pytest

from core.errors import InputError
from core.readers import File, ReadOptions, read_dataset


def as_file(content, name):
    return File(name, content.encode() if isinstance(content, str) else content)


@pytest.fixture(scope="session")
def read():
    """Reads texts or bytes as uploads. Keywords other than `sheet_text` are reading options."""

    def read_contents(*contents, sheet_text=None, **options):
        files = [as_file(content, f"table{n or ''}.txt") for n, content in enumerate(contents)]
        sheet = None if sheet_text is None else as_file(sheet_text, "sheet.txt")
        return read_dataset(*files, samples=sheet, options=ReadOptions(**options))

    return read_contents


@pytest.fixture(scope="session")
def refusal(read):
    """The message with which a reading is refused. It must name the file and a real cause."""

    def message_for(*contents, **options):
        with pytest.raises(InputError, match=r"^(table\d?|sheet)\.txt: ") as caught:
            read(*contents, **options)
        assert "could not be read" not in str(caught.value)
        return str(caught.value)

    return message_for
