"""A method's results, kept for as long as its object lives. functools.cache would outlive it."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def cached_method(method: F) -> F:
    name = f"_cached_{method.__name__}"

    @wraps(method)
    def cached(self: Any, *arguments: Hashable) -> Any:
        results = vars(self).setdefault(name, {})
        if arguments not in results:
            results[arguments] = method(self, *arguments)
        return results[arguments]

    return cast("F", cached)
