import subprocess
import sys

HEAVY = {"numpy", "av", "PIL", "mcp", "pydantic", "jsonschema", "alembic", "huggingface_hub", "torch"}


def test_the_first_form_waits_for_no_heavy_import():
    code = "import sys, mediastudio.ui.shell.workbench, mediastudio.ipc.claim; print(*sys.modules)"
    assert HEAVY & set(subprocess.check_output([sys.executable, "-c", code], text=True).split()) == set()
