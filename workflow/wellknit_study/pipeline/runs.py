"""The names of methods and runs, as they appear in the configuration and in paths."""

from dataclasses import dataclass, replace

SELECTED_SBM = "sbm"
AUTO, COMMUNITIES = "auto", "auto-communities"
SBM_MODELS = ("sbm-dc", "sbm-ndc", "sbm-pp")
SBM_METHODS = (SELECTED_SBM, *SBM_MODELS, "sbm-nested", "sbm-connected")
BUILT_IN_METHODS = (AUTO, COMMUNITIES, *SBM_METHODS, "leiden-cpm", "leiden-mod", "infomap")


@dataclass(frozen=True)
class Variant:
    """A method with the `setting` that distinguishes its results: an engine or a resolution."""

    method: str
    setting: str = ""

    @classmethod
    def parse(cls, text: str) -> Variant:
        return cls(*text.split("@"))

    @property
    def is_sbm(self) -> bool:
        return self.method in SBM_METHODS

    @property
    def is_auto(self) -> bool:
        return self.method in (AUTO, COMMUNITIES)

    @property
    def engine(self) -> str | None:
        return self.setting if self.is_sbm else None

    @property
    def resolution(self) -> float | None:
        return float(self.setting) if self.setting and not self.is_sbm else None

    def get_fit_variants(self, has_edge_data: bool) -> list[Variant]:
        """On a simple graph, model selection is three separate jobs, as in the paper."""
        if self.method == SELECTED_SBM and not has_edge_data:  # else the data decide the models
            return [replace(self, method=model) for model in SBM_MODELS]
        return [Variant(AUTO) if self.is_auto else self]

    def __str__(self) -> str:
        return f"{self.method}@{self.setting}" if self.setting else self.method


@dataclass(frozen=True)
class Run:
    """A method and the treatment applied to its clusters."""

    variant: Variant
    treatment: str

    @classmethod
    def parse(cls, text: str, engine: str) -> Run:
        """Parse a run such as `sbm+wcc` or `leiden-cpm@0.001`."""
        name, _, treatment = text.partition("+")
        variant = Variant.parse(name)
        return cls(
            replace(variant, setting=engine) if variant.is_sbm else variant, treatment or "none"
        )
