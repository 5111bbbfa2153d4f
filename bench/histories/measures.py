"""The five measures. A system is judged by the text that it returns, and by nothing else."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from bench.histories.labels import Labels, holds

BRIEF_BYTES, PROMPT_BYTES, RECALL_TOKENS = 6_000, 1_800, 1_500


class Kept(NamedTuple):
    text: str  # its title, body and quotes
    is_a_rule: bool  # a convention, or noted
    sources: list[str]  # the whole turns that it quotes


class System(Protocol):
    def brief(self) -> str: ...

    def on_prompt(self, prompt: str) -> str:
        """What is added to the first prompt of a conversation that has had the brief."""

    def answer(self, question: str) -> str: ...

    def kept(self) -> list[Kept]:
        """Its conventions, decisions and patterns."""


class Share(NamedTuple):
    met: int
    of: int

    def __str__(self) -> str:
        return f"{self.met / self.of:.0%} ({self.met}/{self.of})" if self.of else "none made"


def measure(system: System, labels: Labels) -> dict[str, Share]:
    phrases = {item.id: item.phrases for item in labels.keep}
    brief, kept = _within(system.brief(), BRIEF_BYTES), system.kept()
    in_context = [
        holds(brief + _within(system.on_prompt(each.prompt), PROMPT_BYTES), phrases[each.keep])
        for each in labels.reminders
    ]
    answered = [
        holds(_within(system.answer(each.question), RECALL_TOKENS * 3), each.any_of)
        for each in labels.questions
    ]
    worth_keeping = labels.keep_phrases + labels.maybe_phrases
    right = [
        any(holds(source, worth_keeping) for source in record.sources)
        for record in kept
        if record.is_a_rule
    ]
    return {
        "Rules in context": _share(in_context),
        "Questions answered": _share(answered),
        "Quiet": _share([not system.on_prompt(prompt) for prompt in labels.silent]),
        "Lasting statements kept": _share(
            [any(holds(record.text, said) for record in kept) for said in phrases.values()]
        ),
        "Noted records that are right": _share(right),
    }


def _within(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def _share(verdicts: Sequence[bool]) -> Share:
    return Share(sum(verdicts), len(verdicts))
