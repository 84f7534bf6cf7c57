from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.readers import read_annotation, read_dataset, read_samples

GOLUB_TRAIN = {"ALL": 27, "AML": 11}
GOLUB = {"ALL": 47, "AML": 25}
MLL = {"ALL": 24, "MLL": 20, "AML": 28}
SERUM = {"control": 8, "cancer": 8}

# Folder and files, features x samples, and the size of each class or the number of classes.
READINGS = [
    (
        "expression/golub data_set_ALL_AML_train.tsv.gz table_ALL_AML_samples.txt",
        (7129, 38),
        GOLUB_TRAIN,
    ),
    (
        "expression/golub data_set_ALL_AML_independent.csv.gz golub_clinical.tsv",
        (7129, 34),
        {"ALL": 20, "AML": 14},
    ),
    ("expression/golub all_aml_train.gct.gz all_aml_train.cls", (7129, 38), GOLUB_TRAIN),
    ("expression/golub all_aml_test.gct.gz all_aml_test.cls", (7129, 35), {"ALL": 21, "AML": 14}),
    (
        ". expression/golub/all_aml_train.res.gz formats/cls/all_aml_train_variant.cls",
        (7129, 38),
        GOLUB_TRAIN,
    ),
    ("expression/mll mll_12582x72.tsv.gz mll_samples.tsv", (12582, 72), MLL),
    ("expression/mll MLL_test.data.gz", (12582, 15), {"ALL": 4, "MLL": 3, "AML": 8}),
    ("expression/colon Colon.arff.gz", (2000, 62), {"Tumor": 40, "Normal": 22}),
    ("expression/colon colonTumor.data.gz", (2000, 62), {"negative": 40, "positive": 22}),
    ("formats gct/v12_n5x10.gct", (10, 5), 0),
    ("formats gct/v12_airway_counts.gct.gz cls/airway.cls", (57773, 8), {"untreated": 4, "Dex": 4}),
    ("formats gct/v12_airway_counts.gct.gz cls/airway_4class.cls", (57773, 8), 4),
    ("formats gct/v13_nometa.gct cls/C1OE.cls", (6, 6), {"C1OE": 3, "Vector": 3}),
    ("formats gct/counts_versioned_ids.gct", (10, 6), {"Ctrl": 3, "LPS": 3}),
    ("formats res/smaller.res", (11, 35), 0),
    ("formats geo/GSE42872_series_matrix.txt.gz", (33297, 6), 2),
    ("formats metaboanalyst/rows_human_cachexia.csv", (63, 77), {"cachexic": 47, "control": 30}),
    ("formats metaboanalyst/plasma_nmr.csv", (42, 90), {"0": 60, "1": 30}),
    ("formats metaboanalyst/cols_dup_feat_bom.csv", (18, 26), 0),
    ("formats r/exprsData.txt r/pData.txt", (500, 26), {"Case": 15, "Control": 11}),
    ("formats rnaseq/featureCounts.txt", (1378, 6), 0),
    ("formats rnaseq/count_matrix_ensembl.txt.gz", (20935, 8), 0),
    ("formats rnaseq/gdc_versioned.htseq.counts.gz", (50, 1), 0),
    ("formats csv/semicolon_samples_in_rows.csv.gz", (60, 804), {"normal": 402, "tumoral": 402}),
    ("formats orange/brown-selected.tab", (79, 186), {"Ribo": 121, "Proteas": 35, "Resp": 30}),
    ("formats arff/sparse_openml292.arff", (14, 85), {"-1": 47, "1": 38}),
    ("formats mat/colon.mat", (2000, 62), {"-1": 40, "1": 22}),
    ("formats mat/leukemia.mat", (7070, 72), {"-1": 47, "1": 25}),
    ("formats mat/lung_small.mat", (325, 73), 7),
    ("formats xlsx/made_golub_300.xlsx", (300, 72), GOLUB),
    ("formats xlsx/header_0_sheet.xlsx", (4, 3), 0),
    ("spectra arcene.mat", (10000, 200), {"-1": 112, "1": 88}),
    ("spectra ovarian_216x4000.mat", (4000, 216), {"Cancer": 121, "Normal": 95}),
    ("spectra breast_seldi_raw.mat", (13488, 167), {"A": 55, "B": 64, "C": 35, "D": 13}),
]


def class_sizes(dataset):
    return dataset.samples.get("class", pd.Series()).value_counts().to_dict()


def bundled(name):
    folder = files("core.data")
    return read_dataset(folder / f"{name}.tsv.gz", samples=folder / f"{name}_samples.tsv")


@pytest.fixture
def real(shared):
    def read_files(listing):
        folder, *names = listing.split()
        return read_dataset(*(shared / folder / name for name in names))

    return read_files


@pytest.mark.parametrize(("listing", "shape", "classes"), READINGS, ids=[r[0] for r in READINGS])
def test_shape_and_classes(real, listing, shape, classes):
    dataset = real(listing)
    sizes = class_sizes(dataset)
    assert dataset.values.T.shape == shape
    assert (len(sizes) if isinstance(classes, int) else sizes) == classes


@pytest.mark.parametrize(
    ("name", "classes"),
    [("leukemia", GOLUB), ("colon", {"tumor": 40, "normal": 22}), ("serum_maldi", SERUM)],
)
def test_bundled_tables_agree_with_pandas(name, classes):
    expected = pd.read_csv(
        files("core.data") / f"{name}.tsv.gz", sep="\t", index_col=0
    ).select_dtypes("number")
    dataset = bundled(name)
    np.testing.assert_array_equal(dataset.values, expected.T)
    assert list(dataset.samples.index) == list(expected.columns)
    assert class_sizes(dataset) == classes


@pytest.mark.parametrize("version", ["v5", "v73"])
def test_mat_spectra_equal_the_table(real, version):
    table, mat = bundled("serum_maldi"), real(f"spectra/formats/mat fiedler_Y_MZ_grp_{version}.mat")
    np.testing.assert_array_equal(mat.values, table.values)
    np.testing.assert_allclose(mat.mz, table.mz)
    assert list(mat.samples["class"]) == list(table.samples["class"])


def test_golub_files_make_one_data_set_joined_by_id(real, shared):
    golub = real(
        "expression/golub data_set_ALL_AML_train.csv.gz data_set_ALL_AML_independent.csv.gz "
        "actual.csv"
    )
    actual = pd.read_csv(shared / "expression/golub/actual.csv", dtype=str).set_index("patient")
    assert golub.values.shape == (72, 7129)
    assert golub.samples["class"].to_dict() == actual["cancer"].to_dict()
    assert "cystatin c" in golub.features.loc["M27891_at", "description"].lower()


def test_gct_and_res_agree(real):
    gct, res = (real(f"expression/golub all_aml_train.{kind}.gz") for kind in ("gct", "res"))
    np.testing.assert_array_equal(gct.values, res.values)
    assert list(gct.features.index) == list(res.features.index)


def test_c45_files_with_a_chip_equal_the_assembled_table(real):
    table = real("expression/mll mll_12582x72.tsv.gz")
    c45 = real(
        "expression/mll MLL_train.data.gz MLL_test.data.gz MLL.names.gz HG_U95_MSigDB_7_0.chip.gz"
    )
    np.testing.assert_array_equal(c45.values, table.values)
    assert list(c45.features["symbol"].items()) == list(table.features["symbol"].items())
    assert class_sizes(c45) == MLL
    assert c45.samples.index.is_unique


@pytest.mark.parametrize("name", ["made_write_csv2.csv", "made_write_table_default.txt"])
def test_r_exports_equal_their_source(real, name):
    np.testing.assert_allclose(real(f"formats/r {name}").values, bundled("colon").values[:, :200])


def test_htseq_files_equal_the_gct_of_the_same_runs(real):
    htseq = real("formats/rnaseq htseq_SRR1039508.txt.gz htseq_SRR1039509.txt.gz")
    gct = real("formats/gct v12_airway_counts.gct.gz")
    np.testing.assert_array_equal(htseq.values, gct.values[:2])
    assert list(htseq.samples.index) == ["htseq_SRR1039508", "htseq_SRR1039509"]


def test_gds_has_its_subsets_and_its_platform(real):
    gds = real("formats/geo GDS507.soft.gz GPL97.annot.gz")
    assert gds.values.shape == (17, 22645)
    assert class_sizes(gds) == {"RCC": 9, "normal": 8}
    assert gds.samples.loc["GSM11810", "patient"] == "035"
    assert list(gds.features.loc["200002_at"]) == ["RPL35", "ribosomal protein L35"]


def test_gct_13_annotations(real):
    mini = real("formats/gct v13_mini.gct")
    assert list(mini.values[:, 0]) == [1, 2, 3, 4, 5, 6]
    assert mini.samples["mfc_plate_id"].isna().all()
    assert list(mini.samples["distil_nsample"][:3]) == ["3", "3", "66"]


def test_annotation_and_sheet_on_their_own(shared):
    chip = read_annotation(shared / "expression/mll/HG_U95_MSigDB_7_0.chip.gz")
    assert list(chip.columns) == ["symbol", "description"]
    assert chip.loc["1000_at", "symbol"] == "MAPK3"
    assert read_samples(shared / "expression/colon/colon_patients.tsv")["patient"].nunique() == 40


@pytest.mark.parametrize(
    ("listing", "cause"),
    [
        ("formats/geo GSE99709_series_matrix.txt.gz", "has no values.*supplementary"),
        ("spectra/formats/mat ovariancancer_matlab_table_v5.mat", "MATLAB table.*writetable"),
        ("formats/geo GPL97.annot.gz", "holds no values"),
        ("expression/golub actual.csv", "sample sheet"),
        ("expression/golub all_aml_test.gct.gz all_aml_train.cls", "38 labels.*35 samples"),
        ("formats r/exprsData.txt res/smaller.res", "one platform"),
    ],
)
def test_files_that_call_for_a_message(real, listing, cause):
    with pytest.raises(InputError, match=cause):
        real(listing)
