"""What the finder tells apart, and the sizes at which it works."""

SIGNS = ".,-/:"
SMALL_SIGNS = tuple(".,-:")  # they stand close to digits, so their centres get a map of their own
LETTER = "letter"  # a part of a word
SYMBOL = "symbol"  # any other character, standing alone
NOTHING = "nothing"
LABELS = (*"0123456789", *SIGNS, LETTER, SYMBOL, NOTHING)

STRIDE = 4  # most of its answers are for cells of 4x4 pixels
COARSEST_STRIDE = 16  # so a picture's sides must be multiples of this

# A character's size is the height of the digits that it is written among, in pixels.
BEST_SIZE = 30
READABLE = 15, 52  # it finds each character of these sizes
UNREADABLE = 11, 70  # and none beyond these. In between, it may do either
SMALLEST_NOTICED = 3.5  # down to this size it still says that there is writing, and how large
