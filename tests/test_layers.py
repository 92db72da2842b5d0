"""The package's parts import only from those above them, and TensorFlow only when needed."""

import re
import subprocess
import sys
from pathlib import Path

import course_utils

LAYERS = [
    *("checks", "storage", "data", "series", "epidemics", "backend", "training", "forecasting"),
    *("inference", "plots", "exercises", "lesson", "report", "classroom", "cli", "__main__"),
]


def test_imports_follow_the_layers():
    package = Path(course_utils.__file__).parent
    for path in set(package.rglob("*.py")) - {package / "__init__.py"}:
        own = LAYERS.index(path.relative_to(package).parts[0].removesuffix(".py"))
        used = re.findall(r"(?m)^\s*from course_utils\.(\w+)", path.read_text(encoding="utf-8"))
        assert not set(used) & set(LAYERS[own + 1 :]), path


def test_data_simulators_baselines_and_scores_do_not_import_tensorflow():
    code = (
        "from course_utils import make_windows, read_counts, simulate_counts\n"
        "import course_utils.forecasting, course_utils.cli, sys\n"
        "sys.exit('tensorflow' in sys.modules)"
    )
    assert subprocess.call([sys.executable, "-c", code]) == 0
