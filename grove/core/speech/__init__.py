"""What a person's words vouch for: plain functions of text, with no store and no model."""

from grove.core.speech.exchange import Exchange
from grove.core.speech.matter import Matter, Wording
from grove.core.speech.verdicts import Doubt, Support
from grove.core.speech.vouching import weigh

__all__ = ["Doubt", "Exchange", "Matter", "Support", "Wording", "weigh"]
