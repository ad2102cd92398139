import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from stancegraph.loaders import delimited

CELLS = st.text('x^ é,;"\n\r\t\ufeff', max_size=4).map(lambda cell: cell.lstrip(" "))


def lines_of(text):
    return list(io.StringIO(text, newline=""))


@settings(max_examples=300)
@given(
    rows=st.lists(st.lists(CELLS, min_size=3, max_size=3), max_size=8),
    separator=st.sampled_from(",;\t|"),
    damage=st.sampled_from(["", '"', "\n", ",", "\r"]),
    place=st.integers(0, 60),
    size=st.integers(1, 9),
)
def test_blocks_give_what_reading_row_by_row_gives(rows, separator, damage, place, size):
    csv.writer(file := io.StringIO(newline=""), delimiter=separator).writerows(rows)
    lines = lines_of(file.getvalue()[:place] + damage + file.getvalue()[place:])

    blocks = delimited.RegularBlocks(lines, 1, separator, 3)
    quick = [each for numbers, cells in blocks.read(size) for each in zip(numbers, cells.rows(), strict=True)]
    rest = delimited.rows(blocks.unread, separator, 3, print, blocks.number)

    def plain(numbered):
        return [(line, [cell.lstrip(" ") for cell in row]) for line, row in numbered]

    assert plain([*quick, *rest]) == plain(delimited.rows(lines, separator, 3, print))
    assert len(quick) == len(rows) or damage or size < len(lines)
