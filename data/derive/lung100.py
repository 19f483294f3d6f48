"""Write lung100.csv. Needs `pip install --no-deps BiFuncLib==1.1.8`."""

from importlib.metadata import distribution
from pathlib import Path

import pandas as pd

source = distribution("BiFuncLib").locate_file("BiFuncLib/simulation_data/cvx_sim_data.csv")
subtypes = pd.read_csv(source, header=None, nrows=1).iloc[0]
table = pd.read_csv(source)
table.columns = subtypes + "_" + (subtypes.groupby(subtypes).cumcount() + 1).astype(str)
table.index = pd.Index([f"gene_{i + 1}" for i in range(len(table))], name="gene")
table.to_csv(Path(__file__).parents[1] / "lung100.csv", float_format="%.6f")
