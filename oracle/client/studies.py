"""Gives both clients a method for each study in the table."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Coroutine
from functools import cache, wraps
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, Protocol, overload

from oracle.answers.proto.concept import concept_to_proto
from oracle.answers.proto.fields import parsed
from oracle.client.asking import check_remote, from_server, warn_of
from oracle.client.unary import Exchange
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import Concept
from oracle.studies.contract import Options, Result, Study
from oracle.studies.table import STUDIES, study_named
from oracle.v1 import service_pb2 as pb

_Arguments = ParamSpec("_Arguments")


def study_exchange(
    study: Study[Options, Result], concept: Concept, options: Options, verify: bool
) -> Exchange[Result]:
    """Return the call that asks a server for a study. With `verify`, its result is audited here."""
    subject = study.subject(concept, options)

    def read(data: bytes) -> Result:
        response = parsed(getattr(pb, f"{study.rpc}Response"), data)
        result = study.from_proto(getattr(response, response.DESCRIPTOR.fields[0].name))
        if verify:
            warn_of(check_remote(result, subject, study.as_asked(result, concept, options)))
        return result

    request = getattr(pb, f"{study.rpc}Request")(
        concept=concept_to_proto(concept, named=True), options=study.options_to_proto(options)
    )
    return Exchange(study.rpc, request.SerializeToString(), lambda data: from_server(concept.name, read, data))


@cache
def _method(name: str, asynchronous: bool) -> Any:
    """Return a study's method, with the signature and docstring of the library's function."""
    study = study_named(name)
    signature = inspect.signature(study.function)

    def blocking(self: Any, *given: Any, **keywords: Any) -> Any:
        bound = signature.bind(*given, **keywords)
        return self.run_study(study, as_concept(bound.args[0]), study.options(**bound.kwargs))

    async def awaited(self: Any, *given: Any, **keywords: Any) -> Any:
        return await blocking(self, *given, **keywords)

    method: Any = wraps(study.function)(awaited if asynchronous else blocking)
    first = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    method.__signature__ = signature.replace(parameters=[first, *signature.parameters.values()])
    return method


class _LazyMethod:
    """Makes a study's method on first use, so that a client loads only the studies that it asks for."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, client: object, owner: Any) -> Any:
        asynchronous = inspect.iscoroutinefunction(getattr(owner, "run_study", None))
        return _method(self._name, asynchronous).__get__(client, owner)


if TYPE_CHECKING:
    import oracle

    class _Awaiting(Protocol):
        async def __aenter__(self) -> Any: ...

    class _Typed(Generic[_Arguments, Result]):
        """Tells a type checker that a method is like this function, but awaited on the asyncio client."""

        def __init__(self, function: Callable[_Arguments, Result]) -> None: ...
        @overload
        def __get__(
            self, client: _Awaiting, owner: Any
        ) -> Callable[_Arguments, Coroutine[Any, Any, Result]]: ...
        @overload
        def __get__(self, client: object, owner: Any) -> Callable[_Arguments, Result]: ...
        def __get__(self, client: object, owner: Any) -> Any: ...


class StudyMethods:
    """A base class for a client that has `run_study`."""

    if TYPE_CHECKING:  # which cannot run the loop below
        fit = _Typed(oracle.fit)
        explain = _Typed(oracle.explain)
        learn = _Typed(oracle.learn)
        teach = _Typed(oracle.teach)
        separation = _Typed(oracle.separation)


for _name in STUDIES:
    setattr(StudyMethods, _name, _LazyMethod(_name))
