"""Turn-taking settings that each call may choose, so that one process can show them all."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    endpointing_s: float
    interruptions: bool
    warm_up: bool

    @classmethod
    def read(cls, given: Mapping[str, object]) -> Settings:
        return cls(
            endpointing_s=float(str(given.get("endpointing_s", 0.6))),
            interruptions=given.get("interruptions") != "off",
            warm_up=given.get("warm_up") != "off",
        )
