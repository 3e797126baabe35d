from hypothesis import given
from hypothesis import strategies as st

from skviz.common.hash_order import BUCKET_COUNTS, hash_order


def linked_list_order(members):
    """The slow way, as the C++ library does it: one insertion into one list at a time."""

    def insert(order, member, count):
        same_bucket = (at for at, other in enumerate(order) if other % count == member % count)
        order.insert(next(same_bucket, 0), member)

    counts = iter(BUCKET_COUNTS)
    count, order = next(counts), []
    for member in members:
        if len(order) == count:
            count, earlier, order = next(counts), order, []
            for moved in earlier:
                insert(order, moved, count)
        insert(order, member, count)
    return order


@given(st.lists(st.integers(0, 500), unique=True, min_size=10, max_size=140))
def test_the_linear_way_gives_the_order_of_the_linked_list(members):
    assert hash_order(members) == linked_list_order(members)


def test_members_of_different_buckets_come_in_reverse():
    assert hash_order([3, 4, 5]) == [5, 4, 3]
