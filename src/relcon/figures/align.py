"""Align a table as a whole.

A table is a rectangle in the data, so each cell follows from another of its row, another of its column, and the cell
where those two meet. That holds however the data is nested, transposed or spread over files, and needs no names.
Names then decide whether the rows and columns are the ones that they claim to be.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from itertools import chain, product
from math import comb

from relcon.figures import chance, words
from relcon.figures.find import Mention
from relcon.figures.gaps import expected, explain, extend
from relcon.figures.lattice import HITS, Chosen, Lattice, Spot
from relcon.figures.ledger import Ledger
from relcon.figures.names import spelt
from relcon.figures.patterns import exceptions
from relcon.figures.scales import MULTIPLE
from relcon.figures.search import PARTLY, TIED, Candidate, Hearing, Search
from relcon.figures.sources import is_log
from relcon.figures.spreads import spread_words

_ROUNDS, _BESIDE = 3, 4
_MANY = 7  # so many cells that agree are results, however round
_COINCIDENCE = 2e-3  # the most that a row or a column may owe to chance
_LONGEST = 50  # cells of a column that count towards that
_HOPELESS = 1.2  # a value named this much worse than another is no first choice; the other cells may still point to it
_WORTH_OF_NAME = 4.5  # how many more cells must fit to make up for a column's name


def align(cells: Lattice, ledger: Ledger) -> list[Mention]:
    """Tie a table's cells. Returns those whose value belongs to another row or column, which nothing else may tie."""
    settled = {spot for spot, search in cells.searches.items() if _is_settled(search.mention, ledger)}
    known = {spot: found for spot, found in cells.tied(ledger).items() if found.fits}
    if len(settled) == len(cells.searches):
        return []
    _prefer_data_to_logs(cells)
    _prefer_extremes_to_runs(cells)
    hits = {spot: found for spot in cells.searches if spot not in settled and (found := _honest_hits(cells, spot))}
    chosen = _first_choice(cells, hits | {spot: [found] for spot, found in known.items()})
    for _ in range(_ROUNDS):
        if not _improve(cells, chosen):
            break
    _keep_to_one_file(cells, chosen)
    _drop_misplaced(cells, chosen)
    _drop_doubles(cells, chosen)
    good = {spot: found for spot, found in _established(cells, chosen).items() if spot not in settled} | known
    for _ in range(_ROUNDS):
        if not extend(cells, good):
            break
    _shift_lines(cells, good)
    _drop_unplaced(cells, good)
    for spot in exceptions(cells, good, (spot for spot in good if spot not in settled)):
        del good[spot]
    shows_results = _shows_results(cells, good)
    for spot, search in cells.searches.items():
        if spot in settled:
            continue
        if spot not in good:
            if exchanged := _exchanged(cells, spot, good):
                ledger.tie_leaf(search.mention, exchanged, "aligned table", "names agree")
            elif explained := explain(cells, spot, good):
                ledger.tie_leaf(search.mention, explained[0], "aligned table", certain=explained[1] and shows_results)
        elif shows_results or chance.digits(search.figure) > 1 or cells.stands_alone(spot, good[spot]):
            ledger.tie_leaf(search.mention, good[spot], "aligned table")
    misnamed = (cells.searches[spot] for spot in cells.misnamed if spot not in good)
    return [search.mention for search in misnamed if chance.digits(search.figure) > 1]


def _exchanged(cells: Lattice, spot: Spot, good: Chosen) -> Candidate | None:
    """What a cell should show, if it and another of its column each show what the other's label exactly names."""
    own = cells.misnamed.get(spot)
    if own is None or chance.digits(cells.searches[spot].figure) < 3:
        return None
    for mate in cells.near(spot, 0):
        if mate in good or not (theirs := cells.misnamed.get(mate)) or not cells.index.are_kin(own.leaf, theirs.leaf):
            continue
        pairs = ((spot, theirs.leaf, own.leaf), (mate, own.leaf, theirs.leaf))
        if all(cells.is_exact(at, leaf) and cells.prefers(at, leaf, shown) for at, leaf, shown in pairs):
            return cells.searches[spot].candidate(theirs.leaf, own.factor)
    return None


def _is_settled(mention: Mention, ledger: Ledger) -> bool:
    """Whether an earlier round gave a cell its source, or spoke of it with its whole line."""
    return mention in ledger.links or (mention in ledger.ties and "aligned table" in ledger.ties[mention].evidence)


def _prefer_data_to_logs(cells: Lattice) -> None:
    """A log may hold a copy of the table, faults included. It is no source for a column that a data file gives."""
    logs = {group.path for group in cells.index.children[None] if is_log(group.path)}
    for line in cells.columns if logs else ():
        in_data = {
            spot: [hit for hit in cells.searches[spot].hits if cells.index.groups[hit.leaf].path not in logs]
            for spot in line
        }
        telling = (spot for spot in line if chance.digits(cells.searches[spot].figure) > 2)
        given = sum(any(cells.is_named(spot, hit.leaf) for hit in in_data[spot][:3]) for spot in telling)
        if given * 2 > max(len(line), 2):
            for spot, hits in in_data.items():
                cells.searches[spot].hits = hits


def _prefer_extremes_to_runs(cells: Lattice) -> None:
    """A column whose runs are each the least of their set shows the best run, whichever that was. So for the worst."""
    for line in cells.columns:
        searches = [cells.searches[spot] for spot in line]
        runs = _runs(cells, line)
        for function in ("min", "max"):
            summary = partial(cells.index.as_summary, function=function)
            extremes = {
                one: found
                for one, hits in runs.items()
                if (
                    found := one.candidates(
                        leaf for hit in hits for leaf in summary(hit.leaf) if not _unsaid_numbers(one, leaf)
                    )
                )
            }
            is_stored = sum(one.hits[0] not in runs[one] and chance.digits(one.figure) > 2 for one in extremes)
            if len(extremes) > 2 and 3 * len(extremes) >= 2 * len(line) and is_stored * 2 < len(extremes):
                for one in searches:
                    others = (hit for hit in one.hits if hit not in runs[one])
                    one.hits = [*(hit for hit in extremes.get(one, ()) if hit.fits), *others]
                break


def _unsaid_numbers(search: Hearing, leaf: int) -> tuple[str, ...]:
    names = (name.words for name in search.index.groups[leaf].names if name.words)
    return tuple(one[0] for one in names if one[0].isdigit() and one[0] not in search.weights)


def _runs(cells: Lattice, line: list[Spot]) -> dict[Search, list[Candidate]]:
    """The values that give each cell and are single runs, or rows with a number that nothing in the table explains."""
    groups, found = cells.index.groups, {}
    searches = {spot: cells.searches[spot] for spot in line}
    numbers = Counter(
        number for one in searches.values() for number in {_unsaid_numbers(one, hit.leaf) for hit in one.hits[:HITS]}
    )
    for spot, search in searches.items():
        hits = search.hits[:HITS]
        numbered = {
            groups[hit.leaf]
            for hit in hits
            if (number := _unsaid_numbers(search, hit.leaf)) and numbers[number] * 2 <= len(line)
        }
        for other in map(cells.searches.__getitem__, cells.near(spot, 1)[:_BESIDE] if numbered else ()):
            numbered -= {groups[hit.leaf] for hit in other.hits[:HITS] if chance.digits(other.figure) > 2}
        found[search] = [hit for hit in hits if search.is_sample(hit.leaf) or groups[hit.leaf] in numbered]
    return found


def _shift_lines(cells: Lattice, good: Chosen) -> None:
    """Move a line that has a gap to the field or the summary that explains it best as a whole."""
    fields = cells.index.fields
    of_one_field = (row for row in cells.rows if len({fields[good[spot].leaf] for spot in row if spot in good}) == 1)
    for line in chain(cells.columns, (row for row in of_one_field if len(row) > 2)):
        gaps = [spot for spot in line if spot not in good]
        if not gaps or len(gaps) == len(line):
            continue
        now = {spot: good[spot] for spot in line if spot in good}
        now |= {spot: found[0] for spot in gaps if (found := expected(cells, spot, good))}
        options = [now]
        for spot in (*gaps[:2], *line[:2]):
            for hit in cells.searches[spot].hits[:3] if spot in now else ():
                if hit.leaf != now[spot].leaf:
                    leaves = {at: cells.index.corner(one.leaf, now[spot].leaf, hit.leaf) for at, one in now.items()}
                    moved = {at: leaf is not None and cells.searches[at].candidate(leaf) for at, leaf in leaves.items()}
                    options.append({at: one for at, one in moved.items() if one})

        def merit(option: Chosen, size: int = len(line)) -> float:
            named = sum(cells.searches[spot].score(one.leaf) for spot, one in option.items()) / len(option)
            fitting = sum(one.fits for one in option.values())
            exact = sum(one.value == cells.searches[spot].shown for spot, one in option.items())
            return fitting + exact + _WORTH_OF_NAME * (named + (fitting == size > 2))

        count = len(line) - len(gaps)
        whole = (one for one in options if len(one) == len(now) and sum(x.fits for x in one.values()) >= count)
        best = max(whole, key=merit, default=now)
        if best is not now and sum(one.fits for one in best.values()) > 1:
            for spot, one in best.items():
                good.pop(spot, None)
                good |= {spot: one} if one.fits and cells.better_named_kin(spot, one.leaf) is None else {}


def _drop_unplaced(cells: Lattice, good: Chosen) -> None:
    """Where neither labels nor other columns say which row is which, only an order shows that none is swapped."""
    for line in cells.columns:
        kinds: dict[Hashable, list[Spot]] = defaultdict(list)
        for spot in line:
            if spot in good:
                mention = cells.searches[spot].mention
                kinds[mention.unit.kind, mention.figure.number.step].append(spot)
        for spots in kinds.values():
            unplaced = [spot for spot in spots if not _is_placed(cells, spot, good)]
            telling = unplaced if len(unplaced) > 2 else spots
            leaves, values = [good[spot].leaf for spot in telling], [good[spot].value for spot in telling]
            is_ranked = len(values) > 3 and sorted(values) in (values, values[::-1])
            if len(unplaced) > 1 and leaves != sorted(leaves) and not is_ranked:
                cells.misnamed |= {spot: good.pop(spot) for spot in unplaced}


def _is_placed(cells: Lattice, spot: Spot, good: Chosen) -> bool:
    leaf, groups = good[spot].leaf, cells.index.groups
    beside = (good[mate].leaf for axis in (1, 2) for mate in cells.mates(spot, axis, good))
    if any(groups[other] is groups[leaf] for other in beside) or cells.votes(spot, good)[leaf] > 0:
        return True
    if not cells.has_a_word_of(spot, leaf):
        return False
    # A word places nothing if two rows would be named as well with their values exchanged.
    own = cells.by_row[spot[0]]
    for mate in cells.mates(spot, 0, good):
        other, theirs = cells.by_row[mate[0]], good[mate].leaf
        loss = own.score(leaf) - own.score(theirs) + other.score(theirs) - other.score(leaf)
        if (leaf < theirs) != (spot < mate) and loss < TIED and leaf != theirs:
            return False
    return True


def _shows_results(cells: Lattice, good: Chosen) -> bool:
    """A few round numbers also agree between a table of options and some configuration file."""
    index = cells.index
    values = [
        index.values[found.leaf]
        for spot, found in (good | cells.misnamed).items()
        # Any summary has many digits, so those tell only if the cell shows them or its labels ask for it.
        if not index.fields[found.leaf].aggregate
        or chance.digits(cells.searches[spot].figure) > 2
        or cells.is_named(spot, found.leaf)
    ]
    varied = [found for found in good.values() if found.value not in (0, 1)]
    return sum(map(chance.telling, values)) >= 1 or len(varied) >= max(_MANY, len(cells.searches) / 2)


def _row(spot: Spot) -> Hashable:
    return spot[0]


def _column(spot: Spot) -> Hashable:
    return spot[1:]


def _honest_hits(cells: Lattice, spot: Spot) -> list[Candidate]:
    """The values that match, unless the row's label or the heading names the same quantity of something else."""
    search, kept = cells.searches[spot], list[Candidate]()
    hits = [] if None in search.figure.interval else search.hits
    if search.mention.joint == "±" and chance.digits(search.figure) < 2:  # `72.9 ± 0.7` does not show 0.729 twice
        hits = [hit for hit in hits if spread_words(cells.index, hit.leaf)]
    if search.mention.unit == MULTIPLE and chance.digits(search.figure) < 3:  # nor is `1.2×` some 1.17 seconds
        hits = [hit for hit in hits if not spelt(words.RATIOS).isdisjoint(cells.index.words(hit.leaf))]
    for hit in hits[:HITS]:
        if kept and hit.score < kept[0].score - _HOPELESS:
            break
        if cells.better_named_kin(spot, hit.leaf) is None:
            kept.append(hit)
        else:
            cells.misnamed.setdefault(spot, hit)
    return kept


def _first_choice(cells: Lattice, hits: dict[Spot, list[Candidate]]) -> Chosen:
    """For each cell, the value that lies towards its neighbours' values as other cells of its column do."""
    mark = cells.index.mark
    steps: Counter[tuple[int, int, int, int]] = Counter()
    offered: dict[tuple[Spot, int], set[tuple[int, int, int, int]]] = {}
    for spot, found in hits.items():
        mates = [(axis, mate) for axis in range(3) for mate in cells.mates(spot, axis, hits)[:2]]
        others = [(axis, mate[axis], mark(other.leaf)) for axis, mate in mates for other in hits[mate]]
        for hit in found:
            own = mark(hit.leaf)
            offered[spot, hit.leaf] = {(axis, spot[axis], to, one - own) for axis, to, one in others if one != own}
        steps.update(set().union(*(offered[spot, hit.leaf] for hit in found)))
    fields = Counter(pair for spot, found in hits.items() for pair in {_kind(cells, spot, hit) for hit in found})

    def merit(spot: Spot, hit: Candidate) -> float:
        shared = {step[:3] for step in offered[spot, hit.leaf] if steps[step] > 1}
        is_stored = (
            hit.factor == 1 and hit.value == cells.searches[spot].shown and not cells.index.fields[hit.leaf].aggregate
        )
        return hit.score + is_stored / 4 + len(shared) / 2 + fields[_kind(cells, spot, hit)] / len(cells.line(spot, 0))

    return {spot: max(found, key=lambda hit: merit(spot, hit)) for spot, found in hits.items()}


def _kind(cells: Lattice, spot: Spot, found: Candidate, line_of: Callable[[Spot], Hashable] = _column) -> Hashable:
    field = cells.index.fields[found.leaf]
    return line_of(spot), field.name if field.label else field.mark, cells.index.groups[found.leaf].shape


def _improve(cells: Lattice, chosen: Chosen) -> bool:
    """Where several values match, take the one that the other cells point to."""
    changed = False
    for spot, own in chosen.items():
        votes = cells.votes(spot, chosen)
        for leaf, count in votes.most_common(2):
            found = cells.at(spot, leaf, chosen) if count > votes[own.leaf] else None
            if found and found.fits and cells.better_named_kin(spot, leaf) is None:
                chosen[spot], changed = found, True
                break
    return changed


def _keep_to_one_file(cells: Lattice, chosen: Chosen) -> None:
    """A row left over from an earlier run matches that run's file, though the file of the other rows has it too."""
    index = cells.index
    for line in cells.columns:
        roots = {spot: index.groups[chosen[spot].leaf].root for spot in line if spot in chosen}
        usual, count = next(iter(Counter(roots.values()).most_common(1)), (None, 0))
        for spot, root in roots.items() if usual and count > 1 and 3 * count >= 2 * len(roots) else ():
            twin = index.twin(chosen[spot].leaf, usual) if usual and root is not usual else None
            is_taken = any(chosen[mate].leaf == twin for mate in cells.near(spot, 0) if mate in chosen)
            if twin is not None and not is_taken and not cells.prefers(spot, chosen[spot].leaf, twin):
                if (found := cells.searches[spot].candidate(twin, chosen[spot].factor)) and found.fits:
                    chosen[spot] = found
                else:
                    cells.misnamed[spot] = chosen.pop(spot)


def _drop_misplaced(cells: Lattice, chosen: Chosen) -> None:
    """Drop two values of a row or a column that their labels would name better if they changed places."""
    held = cells.misnamed | chosen
    for spot, (hearings, axis) in product(list(chosen), ((cells.by_row, 0), (cells.by_column, 1))):
        own, leaf = hearings[spot[axis]], held[spot].leaf
        for mate in cells.near(spot, axis):
            if mate in held and spot in chosen and _are_comparable(cells, held, spot, mate):
                other, theirs = hearings[mate[axis]], held[mate].leaf
                gains = _gain(own, theirs, leaf), _gain(other, leaf, theirs)
                if sum(gains) <= TIED or cells.searches[spot].figure.text == cells.searches[mate].figure.text:
                    continue
                # If only one label gains, it must pick that value from all of the line.
                gainer, hearing, wanted = (spot, own, theirs) if gains[0] > gains[1] else (mate, other, leaf)
                rest = {held[one].leaf for one in cells.near(gainer, axis) if one in held} - {wanted}
                if min(gains) > TIED or all(hearing.score(one) < hearing.score(wanted) - TIED for one in rest):
                    cells.misnamed[spot] = chosen.pop(spot)


def _gain(label: Hearing, wanted: int, held: int) -> float:
    """A shorter name is no better one, unless the label has a word of it or the other's words are all that differ."""
    gain, index = label.score(wanted) - label.score(held), label.index
    return gain if gain <= 0 or label.apart(wanted, held)[0] or index.words(wanted) < index.words(held) else 0


def _are_comparable(cells: Lattice, held: Chosen, one: Spot, other: Spot) -> bool:
    """A summary does not change places with a sample, nor a time with a percentage."""
    kinds = {(cells.index.groups[held[at].leaf].is_set, cells.searches[at].mention.unit.kind) for at in (one, other)}
    return len(kinds) == 1


def _drop_doubles(cells: Lattice, chosen: Chosen) -> None:
    """Two parts of a cell, as in 39/39, are two values."""
    for spot, found in list(chosen.items()):
        double = next((mate for mate in cells.mates(spot, 2, chosen) if chosen[mate].leaf == found.leaf), None)
        if double and cells.votes(spot, chosen)[found.leaf] <= cells.votes(double, chosen)[found.leaf]:
            del chosen[spot]


def _established(cells: Lattice, chosen: Chosen) -> Chosen:
    """The cells that are no coincidence: by themselves, or together with their row and their column."""
    kinds = Counter(_kind(cells, spot, found) for spot, found in chosen.items())
    kinds.update(_kind(cells, spot, found, _row) for spot, found in chosen.items())
    aligned: Chosen = {}
    for spot, found in chosen.items():
        votes = cells.votes(spot, chosen)
        leaf, most = next(iter(votes.most_common(1)), (found.leaf, 0))
        is_outvoted = most > votes[found.leaf] and not cells.prefers(spot, found.leaf, leaf)
        is_scaled_alike = (scaled := cells.at(spot, found.leaf, chosen)) is not None and scaled.fits
        if (
            not is_scaled_alike
            or _is_odd_one(cells, spot, chosen)
            or (is_outvoted and (most > 1 or not cells.is_named(spot, found.leaf)))
        ):
            cells.outvoted.add(spot)
        elif votes[found.leaf] or any(
            kinds[_kind(cells, spot, found, line_of)] > 1 and cells.is_named(spot, found.leaf, axis)
            for axis, line_of in enumerate((_column, _row))
        ):
            aligned[spot] = found
    rows, columns = _coincidence(cells, aligned, _row), _coincidence(cells, aligned, _column)
    counts, good = Counter(map(_column, aligned)), {}
    for spot, found in chosen.items():
        search = cells.searches[spot]
        is_listed = cells.index.fields[found.leaf].is_member and cells.votes(spot, chosen)[found.leaf] > 0
        is_row_sure = rows[_row(spot)] < _COINCIDENCE or cells.is_named(spot, found.leaf) or is_listed
        # A few cells of a long column had many chances to be the ones that match.
        chances = comb(min(len(cells.line(spot, 0)), _LONGEST), min(counts[_column(spot)], _LONGEST))
        is_column_sure = columns[_column(spot)] * chances < _COINCIDENCE or search.quantity(found.leaf) >= PARTLY
        is_aligned = spot in aligned and is_row_sure and is_column_sure
        if is_aligned or (spot not in cells.outvoted and cells.stands_alone(spot, found)):
            good[spot] = found
    return good


def _is_odd_one(cells: Lattice, spot: Spot, chosen: Chosen) -> bool:
    """Whether the rest of its column shows one field, which its row has too, and it shows another."""
    index, own = cells.index, chosen[spot].leaf
    fields = Counter(index.fields[chosen[mate].leaf] for mate in cells.mates(spot, 0, chosen))
    usual, count = next(iter(fields.most_common(1)), (index.fields[own], 0))
    is_other = usual.mark != index.fields[own].mark and count > 1 and count == fields.total()
    is_other = is_other and index.leaf_of(index.groups[own], usual) is not None
    return is_other and cells.by_row[spot[0]].field(index.fields[own]) <= cells.by_row[spot[0]].field(usual) + TIED


def _coincidence(cells: Lattice, aligned: Chosen, line_of: Callable[[Spot], Hashable]) -> dict[Hashable, float]:
    odds: dict[Hashable, float] = defaultdict(lambda: 1.0)
    for spot, found in aligned.items():
        rows = cells.index.groups[found.leaf].siblings if line_of(spot) not in odds else 1
        odds[line_of(spot)] *= chance.odds(cells.searches[spot].figure) * (rows if line_of is _row else 1)
    return odds
