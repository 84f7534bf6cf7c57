"""The analyses and their figures as chains of cached steps, one module a topic.

Each step takes only what it needs, so a changed setting reruns nothing that lies before it.
Figures are steps too: building a chart costs more than the rest of a page's rerun.
"""
