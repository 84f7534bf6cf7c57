import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_the_api_example_runs_and_its_comments_are_true(tmp_path):
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text(), re.DOTALL)[1]
    printing = re.sub(r"(?m)^(\S.*?)  # .*$", r"print(\1)", code)
    run = subprocess.run(
        [sys.executable, "-c", printing], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    symbol, _heading, first_hit, *_ = run.stdout.splitlines()
    assert symbol == "MKRN3"
    assert "M27891_at" in first_hit
