"""The sensor groups that words may be learned over."""

from collections.abc import Iterable, Sequence

from grounding._errors import InputError
from grounding._example import Example
from grounding.meaning import EXTENTS
from grounding.parsing import Vocabulary
from sensors import GROUPS, SensorGroup
from sensors._perceived_groups import perceived_groups


def groups_of(
    examples: Sequence[Example], known: Vocabulary, given: Iterable[SensorGroup]
) -> list[SensorGroup]:
    scenes = {id(example.scene): example.scene for example in examples}.values()
    widths = {
        k: len(v) for scene in scenes for each in scene.objects for k, v in each.extra.items()
    }
    groups = {group.name: group for group in perceived_groups(scenes)}
    groups |= {n: SensorGroup.from_extra(n, (None,) * widths[n]) for n in sorted(widths)}
    groups |= {group.name: group for group in given}
    if taken := [name for name, group in groups.items() if GROUPS.get(name, group) is not group]:
        raise InputError(f"sensor group {taken[0]!r} is built in; give yours another name")
    learned_over = {n: s.domain.group for n, s in known.spaces.items() if s.domain not in EXTENTS}
    return list((dict(GROUPS) | groups | learned_over).values())
