from hypothesis import given, settings
from hypothesis import strategies as st

from service.features.games.rows import pack, unpack


def test_the_stored_form_of_a_cell_set_never_changes():
    assert [pack(0), pack(1), pack(0b101 << 300)] == [b"", b"\0\0\x01", b"\x2c\x01\x05"]


@settings(derandomize=True, database=None, deadline=None)
@given(st.sets(st.integers(0, 100 * 101)))
def test_any_cell_set_survives_packing(cells):
    as_bits = sum(1 << cell for cell in cells)
    assert unpack(pack(as_bits)) == as_bits
