"""A listener that takes orders by coordinates, so that a test chooses the steps."""

import json

from grounding.listener import Candidate, Destination, Resolution, Step


def order(*steps):
    """The text for these steps: an action, a point on its object and, for a put, a point."""
    return json.dumps(steps)


def take_orders(monkeypatch):
    from grounding.lexicon import _lexicon

    usual = _lexicon.resolve

    def resolve(vocabulary, scene, text, *more, **keywords):
        if not text.startswith("[["):
            return usual(vocabulary, scene, text, *more, **keywords)

        def destination(point=None):
            on = point and scene.object_at(point)
            return point and Destination(on.centroid if on else tuple(point), on and on.id)

        steps = [
            Step(action, scene.object_at(point).id, destination(*to))
            for action, point, *to in json.loads(text)
        ]
        referents = list(dict.fromkeys(step.object for step in steps))
        objects = sorted(scene.objects, key=lambda each: each.id not in referents)
        ranking = [Candidate(each.id, each.centroid, each.box, 0.2) for each in objects]
        place = steps[0].destination
        return Resolution("ok", ranking, referents=referents, destination=place, steps=steps)

    monkeypatch.setattr(_lexicon, "resolve", resolve)
