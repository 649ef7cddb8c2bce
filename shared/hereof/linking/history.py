"""Apply a family's instruments in order of date, keeping a record of every edit."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hereof.domain.amendments import Edit, Gap, Instruction
from hereof.domain.text import Span
from hereof.linking.grammar.directives import Directive, Place, Statement, Step
from hereof.linking.grammar.statements import find_statements, operative_part
from hereof.linking.grammar.timing import condition_of, start_of
from hereof.linking.lineage import ATTACHMENT, attachment_key
from hereof.linking.papers import Paper, Papers
from hereof.linking.replay.conformed import conform, leaves_in
from hereof.linking.replay.editor import Editor, refused, single_directives
from hereof.linking.replay.outcome import Outcome
from hereof.linking.replay.refusal import Refusal

# Past this, an instruction is quoted without new wording that the provision already shows.
_INSTRUCTION_CHARS = 1_200


@dataclass(frozen=True, slots=True)
class Record:
    """An edit, and the days on which it is reported."""

    edit: Edit
    since: datetime.date
    # Where the instruction is in its own document.
    span: Span
    until: datetime.date | None = None
    # Set for a side letter, which varies a provision for these parties and rewords nothing.
    parties: tuple[str, ...] | None = None

    def holds_on(self, day: datetime.date) -> bool:
        return self.since <= day and (self.until is None or day < self.until)


@dataclass(frozen=True, slots=True)
class _Task:
    since: datetime.date
    instrument: Paper
    statement: Statement
    directive: Directive
    condition: str | None
    # Only a notice that the edit takes effect on this later date.
    starts: datetime.date | None = None


class History:
    def __init__(self, papers: Papers) -> None:
        self.papers = papers
        self.records: list[Record] = []
        # Attachments that an instruction relies on, but that its amendment does not hold.
        self.absent: list[tuple[datetime.date, Gap]] = []
        tasks = [task for paper in self._instruments() for task in self._tasks(paper)]
        self._pending = sorted(tasks, key=lambda task: task.since)

    @property
    def days(self) -> set[datetime.date]:
        return {task.since for task in self._pending}

    def advance(self, day: datetime.date) -> bool:
        """Carry out what takes effect by this day. True if any wording changed."""
        first = len(self.records)
        due = [task for task in self._pending if task.since <= day]
        self._pending = self._pending[len(due) :]
        for task in due:
            for target, outcome in self._outcomes(task):
                self._record(task, target, outcome)
        return any(record.edit.status == "applied" for record in self.records[first:])

    def _instruments(self) -> Iterator[Paper]:
        """Of two copies of an amendment, such as its PDF and its Word file, only the first acts."""
        acting: list[Paper] = []
        for paper in self.papers.all:
            if paper.kind in ("amendment", "side_letter"):
                original = next((p for p in acting if self._repeats(paper, p)), None)
                paper.superseded_by = original or paper.superseded_by
                if original is None:
                    acting.append(paper)
                    yield paper

    def _repeats(self, paper: Paper, other: Paper) -> bool:
        if not self.papers.are_copies(paper, other):
            return False
        first, second = (set(re.findall(r"\w+", p.source.text.lower())) for p in (paper, other))
        return bool(paper.entry.lineage.number) or len(first & second) > 0.97 * len(first | second)

    def _tasks(self, paper: Paper) -> Iterator[_Task]:
        source = paper.source
        statements = find_statements(source, every_mention=paper.kind == "side_letter")
        own_words = _own_words(source.text, operative_part(source), statements)
        condition, start = condition_of(own_words), start_of(own_words, source.text)
        singles = [
            (statement, single)
            for statement in statements
            for directive in statement.directives
            for single in single_directives(directive)
        ]
        for statement, directive in _in_working_order(singles):
            effective = statement.effective or start or paper.date
            note = condition
            if effective < paper.date:
                note = " ".join(filter(None, (f"It has effect from {effective}.", condition)))
            if effective > paper.date:
                yield _Task(paper.date, paper, statement, directive, note, starts=effective)
            yield _Task(max(effective, paper.date), paper, statement, directive, note)

    def _outcomes(self, task: _Task) -> Iterator[tuple[Paper | None, Outcome]]:
        instrument, directive = task.instrument, task.directive
        targets = self.papers.addressed(instrument, directive.places[0].instrument)
        if targets is None:
            return
        if directive.action == "restate_all" and not targets:
            yield from self._hold_agreement(task)
        elif not targets:
            yield None, refused(directive, "The document that it amends is not in this matter.")
        for target in targets:
            holder, addressed = self._in_schedule(target, directive)
            editor = Editor(
                holder.draft,
                holder.draft.by_id.get(
                    -1 if holder.holds_agreement is None else holder.holds_agreement
                ),
            )
            if reason := self._bar(task):
                outcome = editor.refuse(addressed, reason)
                yield holder, outcome
                if instrument.kind == "side_letter":
                    yield from self._follow_restatements(holder, addressed, reason)
            elif target.kind == "amendment" and target.holds_agreement is None:
                yield from self._amend_amendment(editor, target, addressed)
            else:
                yield from ((holder, outcome) for outcome in self._apply(task, editor, addressed))
        if directive.old and not directive.places[0].steps and not self._bar(task):
            for schedule in self.papers.schedules:
                outcomes = Editor(schedule.draft).carry_out(directive)
                yield from ((schedule, outcome) for outcome in outcomes if outcome.leaves)

    def _bar(self, task: _Task) -> str | None:
        if task.instrument.kind == "side_letter":
            return "A side letter binds its own parties only, so the wording stands for the others."
        if task.starts:
            return f"It takes effect on {task.starts}."
        if self.papers.lacks_restatement(task.instrument):
            return "It amends a restatement of the agreement that is not in this matter."
        return None

    def _follow_restatements(
        self, paper: Paper, directive: Directive, reason: str
    ) -> Iterator[tuple[Paper, Outcome]]:
        while later := paper.superseded_by:
            paper = later
            yield paper, Editor(paper.draft).refuse(directive, reason)

    def _in_schedule(self, target: Paper, directive: Directive) -> tuple[Paper, Directive]:
        """A schedule that came as a file of its own is edited there."""
        place = directive.places[0]
        key = attachment_key(place.steps[0].name) if place.steps else ""
        for schedule in self.papers.schedules:
            if attachment_key(schedule.entry.lineage.label) == key and not schedule.superseded_by:
                root = next(iter(schedule.draft.leaves), None)
                if root and attachment_key(root.label) == key:
                    return schedule, directive
                rest = (Step("document", place.steps[0].name), *place.steps[1:])
                return schedule, replace(directive, places=(Place(rest),))
        return target, directive

    def _apply(self, task: _Task, editor: Editor, directive: Directive) -> list[Outcome]:
        instrument = task.instrument
        if directive.attached or directive.action == "restate_all":
            span = instrument.attachment(directive.attached) if directive.attached else None
            if span is None or span.end - span.start < len(directive.attached) + 40:
                self._note_absent(task, editor.draft.name)
                return [
                    editor.refuse(
                        directive, "The attachment with the new wording is not in the file."
                    )
                ]
            if directive.action == "restate_all":
                return self._conform(task, editor, span)
            directive = replace(directive, new=instrument.source.words(span).strip())
        outcomes = editor.carry_out(directive)
        applied = directive.new and not directive.attached and not outcomes[0].reason
        return outcomes + (list(self._enclosures(task, editor)) if applied else [])

    def _enclosures(self, task: _Task, editor: Editor) -> Iterator[Outcome]:
        """New wording may bring an attachment with it: "in the form attached hereto as Annex C"."""
        for named in ATTACHMENT.finditer(task.directive.new.text):
            introduced = task.directive.new.text[: named.start()].endswith("attached hereto as ")
            if introduced and (span := task.instrument.attachment(named[0])):
                words = task.instrument.source.words(span).strip()
                adding = Directive(
                    "insert", (Place(),), new=words, names=(Step("label", named[0]),)
                )
                yield from editor.carry_out(adding)

    def _conform(self, task: _Task, editor: Editor, span: Span) -> list[Outcome]:
        try:
            self._check_marks(task, span)
            document = task.instrument.revision.document
            return conform(editor.draft, leaves_in(task.instrument.name, document, span))
        except Refusal as refusal:
            outcome = editor.refuse(task.directive, refusal.reason)
            return [
                outcome,
                *([replace(outcome, leaves=refusal.concerns.leaves)] if refusal.concerns else []),
            ][-1:]

    @staticmethod
    def _check_marks(task: _Task, span: Span) -> None:
        struck_at = task.instrument.revision.document.struck_at
        if task.directive.is_redline and not any(span.start <= at <= span.end for at in struck_at):
            raise Refusal(
                "The attached redline shows no struck text in this file, so deleted words cannot"
                " be told from current ones."
            )

    def _hold_agreement(self, task: _Task) -> Iterator[tuple[Paper, Outcome]]:
        """With the agreement absent, the attached version is the agreement from now on."""
        instrument, directive = task.instrument, task.directive
        span = instrument.attachment(directive.attached) if directive.attached else None
        root = next(
            (c for c in instrument.revision.clauses if span and c.span.end > span.start), None
        )
        try:
            if span is None or root is None:
                raise Refusal("The attachment with the new wording is not in the file.")
            self._check_marks(task, span)
        except Refusal as refusal:
            yield instrument, refused(directive, refusal.reason)
            return
        if not task.starts:
            instrument.holds_agreement = root.id
            yield instrument, Outcome("restate", directive.attached, None, None, None, ())

    def _amend_amendment(
        self, editor: Editor, earlier: Paper, directive: Directive
    ) -> Iterator[tuple[Paper, Outcome]]:
        """Words that the earlier amendment put into the agreement change there too."""
        spans = [
            piece.span
            for leaf in editor.concerned(directive.places[0])
            for piece in leaf.words.pieces()
        ]
        yield from ((earlier, outcome) for outcome in editor.carry_out(directive))
        for agreement in self.papers.amended_by(earlier):
            carriers = [
                leaf
                for leaf in agreement.draft.leaves
                if any(self._comes_from(self.records[i], earlier, spans) for i in leaf.records)
            ]
            if carriers:
                yield from (
                    (agreement, o) for o in Editor(agreement.draft).follow(directive, carriers)
                )

    @staticmethod
    def _comes_from(record: Record, amendment: Paper, spans: Sequence[Span]) -> bool:
        inside = any(s.start < record.span.end and record.span.start < s.end for s in spans)
        return record.edit.amendment == amendment.name and (inside or not spans)

    def _note_absent(self, task: _Task, document: str) -> None:
        label = task.directive.attached or "The attachment"
        description = (
            f"{label} to {task.instrument.name}, which gives new wording, is not in the file."
        )
        self.absent.append(
            (task.since, Gap("schedule", label.rpartition(" ")[2], description, document))
        )

    def _record(self, task: _Task, target: Paper | None, outcome: Outcome) -> None:
        instrument = task.instrument
        span = _quoted_span(task, applied=outcome.reason is None)
        instruction = Instruction(
            instrument.name,
            task.statement.label,
            span.of(instrument.source.text).strip(),
            instrument.entry.profile.date,
            excerpt=span != task.statement.span,
        )
        edit = Edit(
            amendment=instrument.name,
            document=target.name if target else None,
            target=outcome.target,
            term=outcome.term,
            operation=outcome.operation,
            status="unapplied" if outcome.reason else "applied",
            reason=outcome.reason,
            before=outcome.before,
            after=outcome.after,
            instruction=instruction,
            condition=task.condition,
        )
        parties = instrument.entry.profile.parties if instrument.kind == "side_letter" else None
        position = len(self.records)
        self.records.append(Record(edit, task.since, task.statement.span, task.starts, parties))
        for leaf in outcome.leaves:
            leaf.records.append(position)
        if outcome.reason and not outcome.leaves and target:
            target.loose.append(position)


def _own_words(text: str, operative: Span, statements: Sequence[Statement]) -> str:
    """The amendment up to its signatures, less the new wording that it quotes."""
    cuts = [0, *(at for s in statements for block in s.blocks for at in block), operative.end]
    return " ".join(text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))


def _in_working_order(
    singles: list[tuple[Statement, Directive]],
) -> list[tuple[Statement, Directive]]:
    """Drafters quote the agreement as it stood, and add a new (c) before relettering the old."""
    ordered: list[tuple[Statement, Directive]] = []
    for single in singles:
        at = len(ordered)
        if single[1].action == "renumber":
            freed = {place.steps[-1] for place in single[1].places if place.steps}
            while (
                at
                and ordered[at - 1][1].action == "insert"
                and (freed & set(ordered[at - 1][1].names) or not ordered[at - 1][1].names)
            ):
                at -= 1
        ordered.insert(at, single)
    return sorted(ordered, key=lambda s: bool(s[1].old) and not s[1].places[0].steps)


def _quoted_span(task: _Task, applied: bool) -> Span:
    statement = task.statement
    if statement.span.end - statement.span.start <= _INSTRUCTION_CHARS or not statement.blocks:
        return statement.span
    start = max(
        (b.end for b in statement.blocks if b.end <= task.directive.at),
        default=statement.span.start,
    )
    block = next((b for b in statement.blocks if b.start > task.directive.at), None)
    if block is None:
        return Span(start, statement.span.end)
    return Span(start, block.start if applied else block.end)
