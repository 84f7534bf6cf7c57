"""The app in real Chromium. The first test meets a server that has served nothing yet."""

import io
import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from scipy.io import savemat


def test_a_cold_deep_link_shows_the_themed_app_and_its_example(visit):
    user = visit("clustering")
    button = user.page.get_by_role("button", name="Open example: Leukemia")
    expect(button).to_have_css("background-color", "rgb(0, 114, 178)")
    expect(user.page.get_by_test_id("stSidebarNavLink")).to_have_count(7)
    button.click()
    user.sees("They follow the classes closely")
    user.sees_charts(1)
    name, svg = user.downloads("SVG")
    assert name == "leukemia-heat-map.svg"
    assert b"72 samples by their 1,000 most variable features" in svg


def test_the_examples_through_every_page(visit):
    user = visit("")
    user.clicks("Cluster")
    user.sees("splits into 2 clusters")
    user.types("Clusters", "3")
    user.sees("splits into 3 clusters")

    user.go("Gene search")
    user.types("Gene, alias, probe id or phrase", "MKRN3")
    user.sees("measured by U19107_rna1_at")
    user.sees_charts(1)

    user.go("Accuracy comparison")
    user.page.get_by_text("Settings").click()
    user.types("Repeats", "1")
    user.sees(re.compile(r"RBHCA classifies 9\d%.* for NNGE, \d+% for IBL, \d+% for GA"))
    user.sees_charts(7)

    user.go("Clustering")
    user.sees("splits into 3 clusters")
    user.go("Upload")
    user.sees("floored at 20 and logged to base 2")

    user.go("Home")
    user.page.get_by_role("button", name="Pick peaks").last.click()
    user.sees("Running the GA inside each fold")
    user.page.reload()
    user.sees(re.compile(r"The GA classifies (8\d|9[0-6])% of held-out samples"))
    user.sees_charts(2)
    assert user.downloads("CSV")[0] == "simulated-spectra-panel.csv"


def expression_table():
    rng = np.random.default_rng(0)
    values = rng.lognormal(rng.normal(7, 1, (30, 1)), 0.2, (30, 16))
    values[:8, :8] *= 6
    genes = ["CST3", *(f"ZNF{number}" for number in range(221, 250))]
    return pd.DataFrame(values, pd.Index(genes, name="gene"), [f"P{n:02}" for n in range(16)])


def test_an_uploaded_table_through_every_page(visit):
    table = expression_table()
    user = visit("upload")
    user.uploads("trial.csv", table.to_csv().encode())
    user.sees("None found. Add a sample sheet")
    user.clicks("Samples", "tab")
    sheet = pd.read_csv(io.BytesIO(user.downloads("Download the sample sheet")[1]))
    sheet["class"] = ["ill"] * 8 + ["well"] * 8
    user.uploads("sheet.csv", sheet.sample(frac=1, random_state=0).to_csv(index=False).encode(), 1)
    user.sees("Class column")

    user.uploads(
        "broken.csv", table.astype(str).mask(table == table.iloc[3, 4], "oops").to_csv().encode()
    )
    user.sees(re.compile("broken.csv.*oops"))
    user.sees("trial.csv is still open")

    user.clicks("Samples", "tab")
    user.waits()
    grid = user.page.get_by_test_id("stDataFrame").bounding_box()
    user.page.mouse.move(grid["x"] + 15, grid["y"] + 53, steps=5)
    user.page.mouse.click(grid["x"] + 15, grid["y"] + 53, delay=100)
    user.page.wait_for_timeout(1000)  # The grid is a canvas: there is nothing to wait on.
    user.page.keyboard.press("Space")
    user.sees("15 samples (1 more excluded)")
    user.clicks("Preparation", "tab")
    user.sees("Fill gaps with")
    user.sees_charts(2)
    user.clicks("Quality", "tab")
    user.sees("No sample stands out")
    user.sees_charts(2)

    user.go("Gene search")
    user.types("Gene, alias, probe id or phrase", "cystatin c")
    user.sees("It is measured by CST3")
    user.go("Clustering")
    user.sees("the adjusted Rand index is 1.00")
    user.go("GA spectra")
    user.sees("The GA classifies 100%")
    user.go("Accuracy comparison")
    user.sees("RBHCA classifies 100%")

    stranger = visit("upload")
    stranger.sees("No data is open yet")
    user.page.reload()
    user.sees("15 samples (1 more excluded)")


def test_uploaded_spectra_reach_the_ga(visit):
    mz, rng = np.linspace(2000, 3000, 1000), np.random.default_rng(0)
    peaks = np.exp(-(((mz[:, None] - [2200, 2500, 2800]) / 6) ** 2))
    heights = rng.normal(1000, 50, (3, 20)) * np.where(np.arange(20) < 10, [[1], [3], [1]], 1)
    file = io.BytesIO()
    groups = np.array(["Cancer"] * 10 + ["Normal"] * 10, dtype=object)
    savemat(file, {"Y": rng.poisson(200 + peaks @ heights), "MZ": mz[:, None], "grp": groups})
    user = visit("upload")
    user.uploads("cohort.mat", file.getvalue())
    user.sees("Raw spectra")
    user.go("GA spectra")
    user.sees("The GA classifies 100%")
    user.sees_charts(2)


def test_a_reading_can_be_corrected(visit):
    user = visit("upload")
    user.uploads("trial.csv", expression_table().to_csv().encode())
    user.sees("16 samples, 30 features")
    user.chooses("Samples are in", "rows")
    user.sees("30 samples, 16 features")


def test_users_text_stays_text(visit):
    typed = (
        "![x](y) **b** $x$ :red[c] :smile: :material/home: <b>d</b> www.a.example a@b.example -> e"
    )
    user = visit("gene_search")
    user.clicks("Open example: Leukemia")
    user.types("Gene, alias, probe id or phrase", typed)
    alert = user.page.get_by_test_id("stAlert").filter(has_text="![x]")
    assert typed in alert.inner_text().replace("\N{WORD JOINER}", "")
    expect(alert.locator("a, img, strong, b, .katex")).to_have_count(0)


def test_a_sample_sheet_settles_an_ambiguous_table(visit):
    user = visit("upload")
    user.uploads("small.csv", b"id,a,b,c\nd,1,2,3\ne,4,5,6\n")
    user.sees("or add a sample sheet")
    user.uploads("sheet.csv", b"id,class\nd,ill\ne,well\n", 1)
    user.sees("2 samples, 3 features")
