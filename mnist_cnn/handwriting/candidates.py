"""Every way in which a line's ink might be read. The network will choose among them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mnist_cnn.handwriting import odds
from mnist_cnn.handwriting.lines import Line
from mnist_cnn.handwriting.marks import Mark, together
from mnist_cnn.handwriting.signs import as_signs

Pieces = tuple[Mark, ...]

MOST_PIECES = 12  # in one digit
CROWDED = 15  # so many short marks in a line are a texture, not the strokes of digits
WIDEST = 1.6  # digit heights, for a digit that is put together from pieces
HOPELESS = 1e-3  # odds
SIGN_LEFT_OUT, SIGN_IN_A_DIGIT = 0.02, 0.04  # the odds, for what looks just like a sign


@dataclass(frozen=True, eq=False)
class Candidate:
    start: int  # it covers the pieces from start up to, but not including, end
    end: int
    mark: Mark
    odds: float  # before the network has looked
    sign: str | None = None  # "" leaves the piece out; None means that it is a digit
    made_of: Pieces = ()  # the line's marks that it takes ink from
    pieces: Pieces = ()

    @property
    def is_whole(self) -> bool:
        return self.mark.area == sum(whole.area for whole in self.made_of)


def propose(line: Line, cut_up: dict[Mark, list[Mark]]) -> list[Candidate]:
    """Any run of neighbouring pieces might be a digit, and any one piece a sign, or nothing."""
    source = {piece: mark for mark in line.marks for piece in cut_up.get(mark, [mark])}
    pieces = sorted(source, key=lambda piece: piece.x)
    signs = {piece: as_signs(piece, line) for piece in pieces if piece is source[piece]}
    no_sign = {piece: 1 - min(sum(signs.get(piece, {}).values()), 1) for piece in pieces}
    candidates = []
    for start, piece in enumerate(pieces):
        whole = source[piece]
        left_out = odds.as_nothing(whole, line.height) ** (piece.area / whole.area)
        left_out *= max(no_sign[piece], SIGN_LEFT_OUT) if piece is whole else odds.CUT**3
        candidates.append(Candidate(start, start + 1, piece, left_out, "", (whole,)))
        for sign, chance in signs.get(piece, {}).items():
            if chance > HOPELESS:
                candidates.append(Candidate(start, start + 1, piece, chance, sign, (whole,)))
        for digit in _digits_from(start, pieces, source, line):
            chance = digit.odds * max(
                min(map(no_sign.__getitem__, pieces[start : digit.end])), SIGN_IN_A_DIGIT
            )
            if chance > HOPELESS:
                candidates.append(replace(digit, odds=chance))
    return candidates


def _digits_from(
    start: int, pieces: list[Mark], source: dict[Mark, Mark], line: Line
) -> Iterator[Candidate]:
    chance, mark = 1.0, pieces[start]
    is_crowded = len(line.short) > CROWDED and len(line.short) > 2 * len(line.tall)
    most = 2 if is_crowded and mark is source[mark] else MOST_PIECES
    if start:
        was_cut = source[mark] in map(source.get, pieces[max(0, start - 3) : start])
        if was_cut or pieces[start - 1] in line.tall:
            chance = odds.of_parting(pieces[start - 1], mark, was_cut)

    for end in range(start + 1, min(start + most, len(pieces)) + 1):
        if end > start + 1:
            chance *= odds.of_joining(mark, pieces[end - 1], line)
            mark = together([mark, pieces[end - 1]])
            if not chance or mark.width > WIDEST * max(line.height, mark.height):
                return
        made_of = tuple(dict.fromkeys(source[piece] for piece in pieces[start:end]))
        digit = Candidate(start, end, mark, chance, None, made_of, tuple(pieces[start:end]))
        yield replace(digit, odds=chance * odds.as_digit(mark, line, digit.is_whole))
