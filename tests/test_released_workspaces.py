"""Every release must open these. Never make a fixture again: add one for each new version."""

from pathlib import Path

from core.panels import read_panel
from core.readers import File
from core.report.document import is_out_of_date, report_html
from core.workspace import Upload, Visitor
from core.workspace.steps import literature
from core.workspace.steps.data import prepared
from core.workspace.steps.literature_sources import LiteratureSources, dictionary, tagger

FIXTURES = Path(__file__).parent / "fixtures"


def test_version_1_opens_whole(registry):
    file = File("saved.zip", (FIXTURES / "workspace_version_1.zip").read_bytes())
    workspace = registry.import_file(Visitor("ann"), file)
    cache, (table, spectra) = workspace.cache, workspace.studies.values()
    assert (workspace.name, workspace.settings["accuracy_seed"]) == ("Version 1", 7)

    assert table.whole.values[1].tolist() == [100, 201, 302, 400, 501, 602]
    assert list(table.labels) == ["well"] * 3 + ["ill"] * 4
    assert (table.excluded, table.batch, table.edited) == ({1}, "lab", True)
    assert 2 ** prepared(cache, table).data.values.min() > 149.9
    assert table.upload.options.samples_in == "columns"
    assert workspace.studies[workspace.read(Upload(table.upload.files))].label == "class"

    assert sorted(one.mz[0] for one in spectra.whole.spectra) == [2000, 2000.1, 2000.2, 2000.3]
    assert spectra.processing.signal_to_noise == 3
    assert {2100, 2200, 2300} <= set(prepared(cache, spectra).data.mz.round(-1))

    sources = LiteratureSources.of(workspace, ["notes.csv"])
    assert len(literature.index(cache, sources).search("CST3")) == 1
    assert dictionary(cache, sources).lookup("E-cadherin")[0].symbol == "CDH1"
    assert "pairwise" in tagger(cache, sources).description
    assert read_panel(workspace.shelf("panels")["Panel"]).name

    (section,) = workspace.sections
    assert not is_out_of_date(section, {table.whole.name: table.fingerprint})
    assert b"IBL classifies" in report_html("", [section], {})
