"""The analyses and their figures as chains of cached steps, one module a topic.

Each step takes only what it needs, so a changed setting reruns nothing that lies before it.
Figures are steps too: building a chart costs more than the rest of a page's rerun.
"""

import importlib
import pkgutil


def load_all() -> None:
    """Imports every topic, so that its steps and types can be found by name."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
