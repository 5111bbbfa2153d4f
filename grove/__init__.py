"""Grove: memory for working agents. The public Python surface is `grove.client`."""

__version__ = "0.1.0"
