"""The whole graph at a glance: quick to read at any two times, and laid out to stay put."""

from grove.services.maps.chart import chart
from grove.services.maps.roster import roster

__all__ = ["chart", "roster"]
