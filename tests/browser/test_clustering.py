import re

from playwright.sync_api import expect


def open_leukemia(visit):
    user = visit("clustering")
    user.clicks("Open example: Leukemia")
    user.sees_charts(1)
    return user


def enlarged(user, title, chart=1):
    expect(user.page.get_by_test_id("stVegaLiteChart").nth(chart)).to_contain_text(title)
    user.waits()


def test_brushing_picking_finding_and_exporting(visit):
    user = open_leukemia(visit)
    chart, mouse = user.page.get_by_test_id("stVegaLiteChart").first, user.page.mouse
    box = chart.bounding_box()
    mouse.move(box["x"] + 200, box["y"] + 300)
    mouse.down()
    mouse.move(box["x"] + 400, box["y"] + 310)
    mouse.up()
    enlarged(user, "Selection: ")

    mouse.click(box["x"] + 80, box["y"] + 260)
    expect(user.page.get_by_test_id("stDataFrame")).to_be_visible()
    user.sees(re.compile(r"Send \d{3} genes|Send the first"))
    user.types("Find in the map", "zyxin")
    enlarged(user, "Around ZYX")
    user.types("Find in the map", "MKRN3")
    user.sees("Measured, but not in this map")

    user.clicks("Export")
    name, tree = user.downloads("Sample tree")
    assert (name, tree.count(b"'S")) == ("leukemia-sample-tree.nwk", 72)


def test_judging_a_cut_ranking_clusters_and_sending_markers_on(visit):
    user = open_leukemia(visit)
    user.clicks("Sample clusters", "tab")
    user.sees("The silhouette is highest with 3 clusters")
    user.clicks("Feature clusters", "tab")
    user.types("Rank the clusters for a keyword", "hemoglobin")
    user.sees("is the most like")
    enlarged(user, "HBB", chart=0)

    user.clicks("Markers", "tab")
    user.sees("times as high in AML as in ALL")
    user.sees_charts(2)
    user.page.get_by_test_id("stVegaLiteChart").first.get_by_text("TCF3").click()
    user.sees("times as high in ALL as in AML")
    user.clicks("to gene search")
    expect(user.page.get_by_role("heading", level=1)).to_have_text("Gene search")
