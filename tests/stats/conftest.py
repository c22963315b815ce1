from pathlib import Path

import pandas as pd
import pytest

DATA = Path(__file__).parent / "data"


@pytest.fixture
def fish():
    return pd.read_csv(DATA / "fish.csv")


@pytest.fixture
def rows(fish):
    return fish.filter(regex=r"^x\d").to_numpy(copy=True)


@pytest.fixture(scope="session")
def adonis2():
    return pd.read_csv(DATA / "adonis2.csv")


@pytest.fixture(scope="session")
def from_r():
    return pd.read_csv(DATA / "values.csv", index_col="name").value
