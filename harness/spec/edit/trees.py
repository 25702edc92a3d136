"""Taking nodes out of a tree that is given by its parents."""

from collections.abc import Sequence


def parents_among(parents: Sequence[int], staying: Sequence[int]) -> list[int]:
    """Give each node that stays its nearest ancestor that does, and number them anew from 0.

    If the root goes, one of the nodes that are left without an ancestor takes its place.
    """
    labels = {node: label for label, node in enumerate(staying)}
    adopted = []
    for node in staying:
        passed = []
        ancestor = parents[node]
        while ancestor not in labels and parents[ancestor] != ancestor:
            passed.append(ancestor)
            ancestor = parents[ancestor]
        label = labels.setdefault(ancestor, labels[node])
        # Others that come this way need not climb again.
        labels.update(dict.fromkeys(passed, label))
        adopted.append(label)
    return adopted
