"""The order in which GNU libstdc++ iterates over an unordered set of integers.

The compilers act on such sets in iteration order, so an exact replay needs it. An integer hashes
to itself. The buckets are visited from the most recently opened, and each from its newest member.
The cost is linear in the number of members.
"""

from collections.abc import Iterable

BUCKET_COUNTS = (
    *(13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933),
    *(351061, 712697, 1447153, 2938679),
)


def hash_order(members: Iterable[int]) -> list[int]:
    """The iteration order after inserting these distinct integers one by one.

    >>> hash_order([1, 2, 14, 3])
    [3, 2, 14, 1]
    """
    arriving = list(members)
    order: list[int] = []
    for count in BUCKET_COUNTS:
        # A full table is rebuilt from its own order before the next member goes in.
        buckets: dict[int, list[int]] = {}
        for member in order + arriving[len(order) : count]:
            buckets.setdefault(member % count, []).append(member)
        order = [member for bucket in buckets.values() for member in bucket][::-1]
        if len(order) == len(arriving):
            break
    return order
