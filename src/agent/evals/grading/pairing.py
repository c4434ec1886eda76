"""Pairs what was expected with what was given, one to one."""

from collections.abc import Callable, Sequence


def pairs[W, G](
    wanted: Sequence[W], given: Sequence[G], fits: Callable[[W, G], bool]
) -> dict[int, int]:
    """As many pairs as there can be, by index. Earlier items of `wanted` are served first.

    Taking the first fit would let a loose expectation use up what a strict one needs.
    """
    choices = [[g for g, item in enumerate(given) if fits(want, item)] for want in wanted]
    holder: dict[int, int] = {}

    def place(w: int, tried: set[int]) -> bool:
        for g in sorted(choices[w], key=holder.__contains__):
            if g not in tried:
                tried.add(g)
                if g not in holder or place(holder[g], tried):
                    holder[g] = w
                    return True
        return False

    for w in range(len(wanted)):
        place(w, set())
    return {w: g for g, w in holder.items()}
