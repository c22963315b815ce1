"""The help cannot import the metrics, so it is held to them here."""

import re
from dataclasses import MISSING, fields
from typing import get_args, get_type_hints

import pytest

import flexform as ff
from flexform.cli.options import metrics

NOUNS = {ff.CurveMetric: "curves", ff.SurfaceMetric: "meshes"}
OPTIONS = {
    ff.CurveMetric: [*metrics.METRIC, *metrics.CURVE_METRIC, *metrics.PAPER_METRIC],
    ff.SurfaceMetric: [*metrics.METRIC, *metrics.SURFACE_METRIC],
}


@pytest.mark.parametrize("kind", OPTIONS)
def test_every_setting_has_an_option_that_states_its_default(kind):
    defaults = {f.name: f.default for f in fields(kind) if f.default is not MISSING}
    assert {option.name for option in OPTIONS[kind]} == set(defaults)
    for option in OPTIONS[kind]:
        default, stated = defaults[option.name], re.search(r"\[(.*?)\]", option.help)
        stated = re.search(rf"{NOUNS[kind]}: (yes|no)", option.help) or stated
        if option.name == "method" or default is None:
            continue
        if isinstance(default, bool):
            assert (stated[1] if stated else "no") == ("yes" if default else "no"), option.name
        else:
            assert type(default)(stated[1]) == default, option.name


@pytest.mark.parametrize(
    ("kind", "methods"),
    [(ff.CurveMetric, metrics.CURVE_METHODS), (ff.SurfaceMetric, metrics.SURFACE_METHODS)],
)
def test_the_methods_are_the_metrics_own_with_the_default_first(kind, methods):
    assert set(methods) == set(get_args(get_type_hints(kind)["method"]))
    assert methods[0] == kind.method
