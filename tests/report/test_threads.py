"""Work in one thread leaves the warnings filters and styles of the others alone."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from sklearn.exceptions import ConvergenceWarning

import flexform as ff
from flexform.report import write_report

matplotlib = pytest.importorskip("matplotlib")


def test_reports_in_two_threads_leave_the_process_as_it_was(metric, outlines, tmp_path):
    def write(name):
        write_report(tmp_path / name, outlines[:12], metric)
        return (tmp_path / name).read_bytes()

    alone = write("alone.html")  # which also imports everything
    with matplotlib.rc_context({"font.size": 17}), ThreadPoolExecutor(2) as pool:
        filters = list(warnings.filters)
        assert list(pool.map(write, ["a.html", "b.html"])) == [alone, alone]
        assert warnings.filters == filters
        assert matplotlib.rcParams["font.size"] == 17


@pytest.mark.parametrize("work", ["KMeans", "report"])
def test_other_threads_still_get_their_warnings(work, metric, outlines, tmp_path, monkeypatch):
    mean, warned = ff.CurveMetric.mean, []

    def unfinished_mean():
        try:
            mean(metric, outlines, max_iter=1)
        except ConvergenceWarning:
            return True
        return False

    def mean_beside_another_thread(*arguments, **options):
        if not warned:
            with ThreadPoolExecutor(1) as pool:
                warned.append(pool.submit(unfinished_mean).result())
        return mean(*arguments, **options)

    monkeypatch.setattr(ff.CurveMetric, "mean", mean_beside_another_thread)
    with warnings.catch_warnings(action="error", category=ConvergenceWarning):
        if work == "KMeans":
            ff.KMeans(metric, 4).fit(outlines)
        else:
            write_report(tmp_path / "page.html", outlines[:12], metric)
    assert warned == [True]
