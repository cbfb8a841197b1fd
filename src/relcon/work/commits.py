"""Observes what a repository has of the trees and commits that a log speaks of. The rules compare the two."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from relcon.facts.governed_work import BuilderReturn, LandedTree, RealCommit, ReturnedTree, WorkCommit, WorkDispatch
from relcon.facts.governed_work_rules import WorkRules
from relcon.mission.check import Beside
from relcon.mission.history import History
from relcon.model.errors import InputError
from relcon.model.location import Location
from relcon.model.node import seq_of, subject_of
from relcon.model.report import Gap
from relcon.model.values import DURATION_UNITS
from relcon.work.git import Commit, Repository, Snapshot

_SHORT_ID = 12


def observe_repository(folder: str, history: History) -> Beside:
    observer = _Observer(Repository(folder), history)
    gaps = [*observer.observe_landings(), *observer.observe_returns(), *observer.observe_commits()]
    return Beside(lambda: f"commits compared with the log: {len(RealCommit.all(history.graph))}", gaps)


class _Observer:
    def __init__(self, repository: Repository, history: History) -> None:
        self._repository, self._history, self._graph = repository, history, history.graph
        self._rules = WorkRules(self._graph)
        self._returns, self._landings = BuilderReturn.all(self._graph), WorkCommit.all(self._graph)
        naming: list[WorkDispatch | BuilderReturn | WorkCommit]
        naming = [*WorkDispatch.all(self._graph), *self._returns, *self._landings]
        self._naming = sorted((receipt for receipt in naming if receipt.head), key=seq_of)
        self._heads = repository.find("commit", (receipt.head for receipt in naming))
        self._claimed_trees = repository.find("tree", (candidate.git_tree for candidate in self._returns))
        # By digest. Each id is taken from a return or from a commit, and its digest from the repository.
        self._trees = {repository.digest(tree): tree for tree in self._claimed_trees.values()}
        self._landed: list[str] = []
        self._descendants = cache(repository.descendants)
        self._next_seq, self._ending = history.end, self._rules.ending_at(history.end)
        if any(receipt.head not in self._heads for receipt in self._naming):
            self._refuse_if_shallow()

    def _refuse_if_shallow(self) -> None:
        if self._repository.is_shallow:
            message = "this shallow clone lacks commits that the log needs; run `git fetch --unshallow`"
            raise InputError(message, Location(self._repository.name))

    def _seq(self) -> int:
        self._next_seq += 1
        return self._next_seq - 1

    def observe_landings(self) -> Iterator[Gap]:
        found = []
        for landing in self._landings:
            candidate = self._rules.candidate(landing)
            head = self._heads.get(landing.head or (candidate and candidate.head) or "")
            commit = None if head is None or landing.tree is None else self._commit_of(landing.tree, head)
            found.append((landing, head, commit))
        others = self._other_commits(only_during=all(commit for _, _, commit in found)) if found else []
        for landing, head, commit in found:
            copies = [] if head is None else self._copies(landing, head, others)
            if commit and copies:  # to make a change again, after it was taken back, is a new change
                later = {one.id for one in self._descendants(commit.id)}
                copies = [copy for copy in copies if copy.id not in later]
            self._landed += [] if commit else [copy.id for copy in copies[:1]]
            LandedTree.add(
                self._graph,
                landing._place,
                _key=str(landing.seq),
                instruction=landing,
                git_tree=commit.tree if commit else None,
                rebased_trees=sorted({copy.tree for copy in copies}),
                seq=self._seq(),
            )
        if sent := [subject_of(landing) for landing in self._landings if landing.action in ("push", "publish")]:
            yield Gap("no remote was asked whether these have arrived", tuple(sent))

    def _commit_of(self, digest: str, head: str) -> Commit | None:
        """One that comes after the head and has that tree."""
        known = self._trees.get(digest)
        # The head's own children come first, since each digest costs a listing of the whole tree.
        for commit in sorted(self._descendants(head), key=lambda commit: head not in commit.parents):
            if commit.tree == known or (known is None and self._repository.digest(commit.tree) == digest):
                self._trees[digest] = commit.tree
                self._landed.append(commit.id)
                return commit
        return None

    def _other_commits(self, only_during: bool) -> list[tuple[Commit, list[str]]]:
        """Those on any branch that are no merge and no recorded commit, each with the paths that it changes."""
        base = next((self._heads[one.head] for one in self._naming if one.head in self._heads), None)
        landed = set(self._landed)
        others = [
            commit
            for commit in (self._descendants(base) if base else ())
            if len(commit.parents) == 1 and commit.id not in landed and (not only_during or self._is_during(commit))
        ]
        changes = self._repository.changes_of(commit.id for commit in others)
        return [(commit, changes[commit.id]) for commit in others if changes[commit.id]]

    def _copies(self, landing: WorkCommit, head: str, others: list[tuple[Commit, list[str]]]) -> list[Commit]:
        """What a rebase or a squash has made of its commit. It is sought among the files that the unit has returned."""
        returned = {path for one in self._returns if one.unit is landing.unit for path in one.touches} if others else ()
        folders = tuple(path for path in returned if path.endswith("/"))
        return [
            commit
            for commit, paths in others
            if commit.parents != [head]
            and all(path in returned or path.startswith(folders) for path in paths)
            and self._repository.digest_if_made_on(head, commit) == (landing.tree or "")
        ]

    def _is_during(self, commit: Commit) -> bool:
        ending = self._ending
        return ending is None or ending.at is None or commit.seconds <= ending.at // DURATION_UNITS["second"]

    def observe_returns(self) -> Iterator[Gap]:
        absent = []
        for candidate in self._returns:
            now, before = self._snapshot(candidate), self._snapshot(earlier := self._rules.candidate(candidate))
            claimed = self._claimed_trees.get(candidate.git_tree or "")
            ReturnedTree.add(
                self._graph,
                candidate._place,
                _key=str(candidate.seq),
                builder_return=candidate,
                head_is_known=candidate.head in self._heads,
                digest_of_git_tree=claimed and self._repository.digest(claimed),
                changed_paths=self._repository.touched(now, before) if now else (),
                is_exact=now is not None and (before is not None or earlier is None),
                seq=self._seq(),
            )
            absent += [] if now else [subject_of(candidate)]
        if absent:
            reason = "the repository lacks the tree or head of these returns, so their `touches` were not compared"
            yield Gap(reason, tuple(absent), ("ReturnedTree.changed_paths",))

    def _snapshot(self, candidate: BuilderReturn | None) -> Snapshot | None:
        if candidate is None or candidate.head not in self._heads or candidate.tree not in self._trees:
            return None
        return Snapshot(self._heads[candidate.head], self._trees[candidate.tree])

    def observe_commits(self) -> Iterator[Gap]:
        """All that lies between the first head that the log names, and what is checked out or has landed."""
        repository = self._repository
        heads = [(receipt, self._heads[receipt.head]) for receipt in self._naming if receipt.head in self._heads]
        if not heads:
            yield Gap("the log names no head that the repository has, so no commit was compared", lacks=("RealCommit",))
            return
        base = heads[0][1]

        def ids_below(tips: list[str]) -> set[str]:
            return {commit.id for commit in repository.history(tips, base)}

        commits = repository.history([*filter(None, [repository.head()]), *self._landed], base)
        if not all(commit.parents for commit in commits):
            self._refuse_if_shallow()
        # A date can be set at will, so it excuses nothing that lies below a recorded commit.
        below_a_landing = ids_below(self._landed)
        during = [one for one in commits if self._is_during(one) or one.id in below_a_landing]
        checked = ids_below([head for receipt, head in heads if not isinstance(receipt, BuilderReturn)])
        changes = repository.changes_of(commit.id for commit in during)
        for commit in during:
            RealCommit.add(
                self._graph,
                Location(self._history.source.path),
                _name=f"commit {commit.id[:_SHORT_ID]}",
                _key=commit.id,
                git_tree=commit.tree,
                changed_paths=changes[commit.id],
                is_below_a_checked_head=commit.id in checked,
                seq=self._seq(),
            )
        if later := [commit.id[:_SHORT_ID] for commit in reversed(commits) if commit.id not in changes]:
            yield Gap("these commits are dated after the mission's end, and were not compared", tuple(later))
