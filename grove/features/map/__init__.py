"""The whole graph at a glance: quick to read at any two times, and laid out to stay put."""

from grove.features.map.chart import chart
from grove.features.map.roster import roster

__all__ = ["chart", "roster"]
