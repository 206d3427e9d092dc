"""The default strategy and the published recipes on the paper's Ant, in 888 dimensions."""

from studies import Study, grid
from studies.strategy_runs import run

METHODS = [f"{m}:{s}" for m in ["spherical", "vanilla"] for s in ["default", "published"]]

STUDY = Study(run, grid(task=["paper_ant"], seed=range(5), method=METHODS, budget=[300]))
