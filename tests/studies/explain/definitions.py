"""The paper's definitions, written out slowly on sets of tuples, for the fast code to be compared with."""

from itertools import combinations


def distance(x, y):
    return sum(a != b for a, b in zip(x, y, strict=True))


def path_lengths(start, members):
    lengths, frontier = {start: 0}, [start]
    for x in frontier:
        for y in members:
            if y not in lengths and distance(x, y) == 1:
                lengths[y] = lengths[x] + 1
                frontier.append(y)
    return lengths


def components(members):
    left, count = set(members), 0
    while left:
        left -= path_lengths(left.pop(), left).keys()
        count += 1
    return count


def joined_directly(x, y, members):
    return path_lengths(x, members).get(y) == distance(x, y)


def geodetic(members):
    return all(
        lengths.get(y) == distance(x, y)
        for x in members
        for lengths in [path_lengths(x, members)]
        for y in members
    )


def steps(negatives, positives, variable):
    """The pairs of values (in the negative, in the positive) of examples that differ here alone."""
    return {
        (x[variable], y[variable])
        for x in negatives
        for y in positives
        if distance(x, y) == 1 and x[variable] != y[variable]
    }


def changed(x, variable, value):
    return (*x[:variable], value, *x[variable + 1 :])


def irrelevant(classes, sizes):
    return tuple(
        i
        for i, size in enumerate(sizes)
        if all(changed(x, i, value) in members for members in classes for x in members for value in range(size))
    )


def general(classes, variables):
    return tuple(i for i in range(variables) if all(len({x[i] for x in members}) > 1 for members in classes))


def swappable(classes, i, j, flip):
    return all(
        changed(changed(x, i, x[j] ^ flip), j, x[i] ^ flip) in members for members in classes for x in members
    )


def swappable_pairs(classes, sizes):
    relevant = [i for i in range(len(sizes)) if i not in irrelevant(classes, sizes)]
    return {
        (i, j)
        for i, j in combinations(relevant, 2)
        if sizes[i] == sizes[j] and any(swappable(classes, i, j, flip) for flip in range(1 + (sizes[i] == 2)))
    }
