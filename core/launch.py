"""The `markerlab` command.

It imports nothing else from the package: the app imports it as `core`, and one process must not
hold it under two names.
"""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    """Serves the app. Arguments are Streamlit's own, such as `--server.port 8600`."""
    app = Path(__file__).resolve().parents[1] / "app.py"
    cli.main(["run", str(app), *sys.argv[1:]], prog_name="markerlab")
