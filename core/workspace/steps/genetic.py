"""Choosing panels with the GA."""

from ...charts.genetic import convergence_chart, spectra_chart
from ...dataset import Dataset
from ...genetic import GeneticSettings, Selection, select_panels
from ...progress import Progress
from ...report.exports import Figure
from ..cache import Cache, step
from ..study import Study
from .data import prepared


@step
def panels(
    cache: Cache,
    data: Dataset,
    label: str,
    settings: GeneticSettings,
    seed: int,
    *,
    progress: Progress | None = None,
) -> Selection:
    return select_panels(data, label, settings, seed, progress)


@step
def convergence(cache: Cache, study: Study, selection: Selection, run: int) -> Figure:
    return Figure.of(convergence_chart(selection, run, study.data.name))


@step
def mean_spectra(
    cache: Cache, study: Study, selection: Selection, run: int, around: int | None
) -> Figure:
    unit, name = prepared(cache, study).unit, study.data.name
    return Figure.of(spectra_chart(selection, run, study.labels, around, unit, name))
