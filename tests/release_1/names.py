"""Describes the public Python names, and compares two such descriptions.

A description has an entry for each name, such as `solve` or `Answer.predict`. A type that `oracle` does not
export goes by the way to it, such as `answer.space`, since its own name and its module are free to change.
"""

import dataclasses
import enum
import inspect
import typing
from inspect import Parameter

import oracle
from tests.release_1 import samples
from tests.release_1.support import losses, saved_lines

PROTOCOLS = {"__enter__", "__exit__", "__aenter__", "__aexit__", "__iter__", "__len__", "_repr_html_"}


def describe_package(server_info):
    exported = {name: getattr(oracle, name) for name in dir(oracle)}
    instances = _instances()
    entries = {}
    for name, value in exported.items():
        if inspect.isclass(value):
            entries |= describe_class(name, value, instances.get(name))
            entries[name] |= {"bases": _bases(value, exported.values())} | _constructor(value)
        elif options := typing.get_args(value):
            entries[name] = {"kind": "union", "bases": [option.__name__ for option in options]}
        else:
            entries[name] = describe_function(value) if callable(value) else {"kind": "attribute"}
    for way, value in (_reachable() | {"client.info()": server_info}).items():
        entries |= describe_class(way, type(value), value)
    return entries


def _instances():
    """Of the classes that set public attributes as they run."""
    return {
        "InputError": oracle.InputError("cause"),
        "MissingExtraError": oracle.MissingExtraError("dask"),
        "MinimalOrderClassifier": oracle.MinimalOrderClassifier().fit(*samples.ROWS["categorical"]),
        "PulpModel": oracle.to_pulp("a & b", minimise="weights"),
    }


def _reachable():
    """A value of each type that the manual describes but `oracle` does not export."""
    answer = oracle.solve(samples.table("categorical"))
    learning, teaching = oracle.learn("maj(a, b, c)", order=2), oracle.teach("maj(a, b, c)")
    explanation = oracle.explain("a ^ b")
    # Saved results give the parts that a better search might do without.
    answers = {each.name: each for each in map(oracle.from_json, saved_lines("answers.jsonl"))}
    explanations = map(oracle.explanation_from_json, saved_lines("explanations.jsonl"))
    omission = next(part for each in explanations for part in each.left_out)
    return {
        "answer.space": answer.space,
        "answer.space.columns[]": answer.space.columns[0],
        "answer.space.groups[]": answers["groups"].space.groups[0],
        "answer.question": answer.question,
        "answer.question.model": answer.question.model,
        "answer.question.basis": answer.question.basis,
        "answer.question.minimise": oracle.solve("a", minimise="weights").question.minimise,
        "answer.obstructions[]": answers["no tree"].obstructions[0],
        "answer.classifier.tables[]": answer.classifier.tables[0],
        "learning.kind": learning.kind,
        "learning.bayesian": learning.bayesian,
        "learning.convergence": learning.convergence,
        "learning.fitted (log-linear)": learning.fitted,
        "learning.fitted (naive Bayes)": oracle.learn("a & b").fitted,
        "learning.fitted (Gaussian)": oracle.learn(samples.table("numeric")).fitted,
        "teaching.kind": teaching.kind,
        "teaching.status": teaching.status,
        "teaching.examples[]": teaching.examples[0],
        "explanation.interchangeable[]": explanation.interchangeable[0],
        "explanation.unateness[]": explanation.unateness[0],
        "explanation.unateness[].trend": explanation.unateness[0].trend,
        "explanation.unateness[].counterexample[]": explanation.unateness[0].counterexample[0],
        "explanation.regions[]": explanation.regions[0],
        "explanation.model_sizes[]": explanation.model_sizes[0],
        "explanation.dependences[]": oracle.explain(samples.table("categorical_2")).dependences[0],
        "explanation.left_out[]": omission,
        "explanation.left_out[].part": omission.part,
    }


def describe_class(name, cls, instance=None):
    if issubclass(cls, enum.Enum):
        return {name: {"kind": "enum", "values": {key: each.value for key, each in cls.__members__.items()}}}
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    fields = list(getattr(cls, "_fields", fields))
    entries = {name: {"kind": "class", "fields": fields}}
    package = cls.__module__.partition(".")[0]
    own = [base for base in cls.__mro__ if base.__module__.partition(".")[0] == package]
    for member in sorted(set(fields).union(*map(vars, own), getattr(instance, "__dict__", ()))):
        if member in PROTOCOLS:
            entries[f"{name}.{member}"] = {"kind": "protocol"}
        elif not member.startswith("_"):
            entries[f"{name}.{member}"] = _member(cls, member)
    return entries


def _member(cls, name):
    member = inspect.getattr_static(cls, name, None)
    if inspect.ismethoddescriptor(member) and inspect.isfunction(getattr(cls, name)):
        member = member if isinstance(member, staticmethod) else getattr(cls, name)  # it is made on first use
    if isinstance(member, classmethod | staticmethod):
        return describe_function(getattr(cls, name))
    return describe_function(member, skip=1) if inspect.isfunction(member) else {"kind": "attribute"}


def _bases(cls, exported):
    """Those that a caller can name."""
    return [
        base.__name__
        for base in cls.__mro__[1:-1]
        if base in exported
        or base.__module__ == "builtins"
        or base.__name__ in ("BaseEstimator", "ClassifierMixin")
    ]


def _constructor(cls):
    if issubclass(cls, enum.Enum) or not inspect.isfunction(cls.__init__):
        return {}
    return describe_function(cls.__init__, skip=1) | {"kind": "class"}


def describe_function(function, skip=0):
    """`positional` is in order, and `keywords` has whatever may be passed by name."""
    kind = "coroutine" if inspect.iscoroutinefunction(function) else "function"
    entry = {"kind": kind, "positional": [], "keywords": [], "required": [], "defaults": {}}
    for parameter in list(inspect.signature(function).parameters.values())[skip:]:
        if parameter.kind is Parameter.VAR_KEYWORD:
            hidden = _unpacked(parameter.annotation, function)
            entry["keywords"] += getattr(hidden, "__annotations__", ())
            entry["required"] += sorted(getattr(hidden, "__required_keys__", ()))
        elif parameter.kind is not Parameter.VAR_POSITIONAL:
            if parameter.kind is not Parameter.KEYWORD_ONLY:
                entry["positional"].append(parameter.name)
            if parameter.kind is not Parameter.POSITIONAL_ONLY:
                entry["keywords"].append(parameter.name)
            if parameter.default is Parameter.empty:
                entry["required"].append(parameter.name)
            else:
                entry["defaults"][parameter.name] = _plain(parameter.default)
    return entry


def _unpacked(annotation, function):
    """The TypedDict in `**options: Unpack[...]`, or None."""
    if isinstance(annotation, str):
        annotation = eval(annotation, inspect.unwrap(function).__globals__)
    return typing.get_args(annotation)[0] if typing.get_origin(annotation) is typing.Unpack else None


def _plain(value):
    """A default as JSON data, which name no class."""
    if dataclasses.is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, enum.Enum):
        return value.value
    is_json = isinstance(value, str | int | float | None) and value != float("inf")
    return value if is_json else repr(value)


def breaks(new, old):
    """What a program written against the old description could trip over in the new one."""
    for name, was in old.items():
        if name not in new:
            yield f"{name} is gone"
        else:
            yield from (f"{name}: {fault}" for fault in _entry_breaks(new[name], was))


def _entry_breaks(now, was):
    if now["kind"] != was["kind"]:
        yield f"was a {was['kind']}, and is a {now['kind']}"
    for key in ("positional", "fields"):
        if now.get(key, [])[: len(was.get(key, []))] != was.get(key, []):
            yield f"{key} must begin with {was[key]}"
    for key in ("keywords", "bases"):
        if lost := set(was.get(key, ())) - set(now.get(key, ())):
            yield f"{key} lack {sorted(lost)}"
    if added := set(now.get("required", ())) - set(was.get("required", ())):
        yield f"now requires {sorted(added)}"
    for key in ("defaults", "values"):
        yield from losses(now.get(key, {}), was.get(key, {}), key)
