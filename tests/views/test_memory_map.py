from skviz.views.memory_map import LABELLED, Rectangle, bars


def test_of_many_rectangles_only_the_largest_are_labelled():
    sizes = range(1, LABELLED + 3)
    rectangles = [Rectangle(0, size, 0, 1, str(size), "", {}, ()) for size in sizes]
    assert bars(rectangles)["text"] == ["", "", *map(str, sizes[2:])]
