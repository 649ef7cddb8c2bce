"""Request bodies. They refuse unknown fields: a misspelt `as_of` must not pass for today."""

from dataclasses import asdict, dataclass

from pydantic import with_config

from hereof.domain.questions import Question
from hereof.ports.wire import Lookup


@with_config(extra="forbid")
@dataclass(frozen=True, slots=True)
class QuestionBody(Question):
    def plain(self) -> Question:
        """A dataclass never equals one of another class, and queries are compared."""
        return Question(**asdict(self))


@with_config(extra="forbid")
@dataclass(frozen=True, slots=True)
class LookupBody(Lookup):
    pass
