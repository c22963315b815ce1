"""The same settings give the same numbers for as long as `definition` stays the same."""

import numpy as np
import pytest
from golden.golden import KINDS, file_of, values_of


@pytest.mark.parametrize(
    ("kind", "case"), [(kind, case) for kind, (_, cases, _) in KINDS.items() for case in cases]
)
def test_numbers_change_only_with_the_definition(kind, case):
    assert file_of(kind).exists(), "a new definition needs its values: run tests/golden/golden.py"
    with np.load(file_of(kind)) as stored:
        for name, value in values_of(kind, case).items():
            # Not to the bit: sines and logarithms differ in the last place between platforms.
            np.testing.assert_allclose(
                value, stored[name], rtol=1e-8, atol=1e-10, err_msg=f"{name}: raise `definition`"
            )
