"""Finished lines, kept by system and text, so that nothing is paid for twice."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from filelock import FileLock

from noisymt.core.errors import InputError
from noisymt.core.lines import fitted
from noisymt.core.progress import logger, meter
from noisymt.systems.lines.backend import Answer, Backend, Keep
from noisymt.systems.lines.changes import Probe
from noisymt.systems.lines.store import Store, Versions, add, is_kept
from noisymt.systems.lines.usage import Usage


class Answers:
    """`may_change` says that the backend's identity does not show every change to it."""

    def __init__(self, name: str, backend: Backend, folder: Path, may_change: bool) -> None:
        self.name, self.backend, self.may_change = name, backend, may_change
        self.own = Versions(folder, backend)
        self.readable = [self.own]  # Where to look for an answer, in order.
        self.locked = [self.own]
        if backend.seed:
            unseeded = Versions(folder, backend.unseeded)
            # All seeds take this lock, as they share the system's limit on requests.
            self.locked = [unseeded, self.own]
            # An answer that was asked with no seed is one sample, so only one seed may use it.
            if backend.seed.index == 0:
                self.readable = [self.own, unseeded]
        self.checked: dict[Versions, Path] = {}  # The stores that the system was found to match.
        self.begin()

    def begin(self) -> None:
        """Starts a new text. The system may have changed since the last."""
        self.used: dict[Versions, Path] = {}  # The stores that the text's answers are from.
        self.checked_lately: set[Versions] = set()
        self.failure: InputError | None = None  # Why the system could not be checked.
        self.probed: set[str] = set()  # Lines that a check has added to a store.
        self.unkept: dict[str, Answer] = {}  # The replies that are not kept.
        self.usage = Usage()
        self.counted: dict[Path, bytearray] = defaultdict(bytearray)  # A bit for each row.

    def to(self, texts: list[str]) -> list[str]:
        wanted = [text for text in dict.fromkeys(texts) if text.strip()]
        if not wanted:
            return [""] * len(texts)
        with self._turn():
            answers = {text: self.unkept[text] for text in wanted if text in self.unkept}
            for versions in self.readable:
                left = [text for text in wanted if text not in answers]
                if self._needs_a_check(versions, left):
                    self._check(versions, left)
                answers |= self._look_up(versions, left, is_new=False)
            if missing := [text for text in wanted if text not in answers]:
                answers |= self._ask_and_keep(missing)
        if cut := [text for text in wanted if answers[text].fault == "cut"]:
            self.backend.refuse_cut(cut, len(wanted))
        return [answers[text].text if text.strip() else "" for text in texts]

    def check(self) -> bool:
        """Sets the kept answers aside if the system no longer gives them, and says if it did."""
        with self._turn():
            before = {versions: versions.current().file for versions in self.readable}
            for versions in self.readable:
                self._check(versions, [])
        if self.failure:
            raise self.failure
        return before != self.checked

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """One job at a time asks a system, so that two never ask the same or pass its limit."""
        with ExitStack() as locks:
            for versions in self.locked:
                locks.enter_context(FileLock(versions.lock))
            yield

    # Whether the system has changed

    def _needs_a_check(self, versions: Versions, texts: list[str]) -> bool:
        """A store is checked before anything is added to it, and for each text that reuses it."""
        if not self.may_change or self.failure:
            return False
        store = versions.current()
        is_known = self.checked.get(versions) == store.file
        if is_known and versions in self.checked_lately:
            return False
        return (versions is self.own and not is_known) or bool(store.answers(texts))

    def _check(self, versions: Versions, texts: list[str]) -> None:
        probe, current = Probe(partial(_asked, versions.backend), texts), versions.current()
        try:
            match = next(filter(probe.agrees_with, [current, *versions.set_aside()]), None)
        except InputError as error:
            if not self.backend.may_be_away:
                raise
            logger.warning("%s could not be checked for a change. %s", self.name, error)
            self.failure = error
            return
        if match is not current and probe.first:
            if current.file.exists():
                logger.warning("%s has changed, so %s is set aside.", self.name, current.file)
            if not match:
                match = versions.new()
                with match.opened() as database:
                    add(database, probe.first)
                self.probed.update(probe.first)
            versions.make_current(match)
        self.checked[versions] = versions.current().file
        self.checked_lately.add(versions)

    # Answers

    def _ask_and_keep(self, texts: list[str]) -> dict[str, Answer]:
        if self.failure:
            raise self.failure
        store = self.own.current()
        if self.may_change and not store.file.exists():  # A deleted store's name is not reused.
            self.own.make_current(store := self.own.new())
            self.checked[self.own] = store.file
        with store.opened() as database:
            asked = _asked(self.backend, texts, partial(add, database))
        for text, answer in asked.items():
            if not is_kept(text, answer):
                self.unkept[text] = answer
                self._count(answer)
        return asked | self._look_up(self.own, texts, is_new=True)

    def _look_up(self, versions: Versions, texts: list[str], is_new: bool) -> dict[str, Answer]:
        store, answers, reused = versions.current(), {}, 0
        for number, text, answer in store.rows(texts):
            answers[text] = answer
            if self._is_first_use(store, number):
                self._count(answer)
                reused += not is_new and text not in self.probed
        if self.used.get(versions, store.file) != store.file:
            raise InputError(f"{self.name} has changed in the middle of a text; run again.")
        if answers:
            self.used[versions] = store.file
        if reused:
            logger.info("Lines answered before, and kept in %s: %d", store.file, reused)
            self.usage.counts["answers_reused"] += reused
            self.usage.counts["answers_unchecked"] += reused if self.failure else 0
        return answers

    def _is_first_use(self, store: Store, row: int) -> bool:
        counted = self.counted[store.file]
        byte, bit = divmod(row, 8)
        counted += bytes(max(0, byte + 1 - len(counted)))
        was_counted = counted[byte] >> bit & 1
        counted[byte] |= 1 << bit
        return not was_counted

    def _count(self, answer: Answer) -> None:
        counts = self.usage.counts
        counts["answers"] += 1
        counts["replies_cut"] += answer.fault == "cut"
        counts["seconds"] += answer.seconds
        counts["tokens_read"] += answer.tokens_read
        counts["tokens_written"] += answer.tokens_written
        if answer.model:
            self.usage.models[answer.model] += 1


def _asked(backend: Backend, texts: list[str], keep: Keep | None = None) -> dict[str, Answer]:
    """Each answer is timed, made into one line, and given to `keep` as soon as it comes."""
    answers: dict[str, Answer] = {}
    start, turn = time.monotonic(), threading.Lock()

    def take(batch: dict[str, Answer]) -> None:
        nonlocal start
        with turn:
            seconds, start = (time.monotonic() - start) / len(batch), time.monotonic()
            batch = {
                source: answer._replace(text=fitted(answer.text.strip()), seconds=seconds)
                for source, answer in batch.items()
            }
            answers.update(batch)
            if keep:
                keep(batch)
            bar.update(len(batch))

    with meter("asking", total=len(texts), unit=" lines") as bar:
        backend.answer(texts, take)
    return answers
