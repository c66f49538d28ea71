"""Every public name has a whole docstring, real types, and source that an editor can find."""

import copy
import copyreg
import enum
import functools
import inspect
import pickle
import re

import build_reference
import pytest
from numpydoc.validate import validate

import omaha_fast as of

# No name needs an extended summary or "See Also", and a summary may follow the opening quotes.
NOT_ASKED = {"ES01", "SA01", "GL01"}
# A property's one sentence says what it gives.
NOT_ASKED_OF_A_PROPERTY = NOT_ASKED | {"EX01", "RT01", "SS05", "GL02"}
PROPERTIES = (property, functools.cached_property)


def public_names(owner=of, prefix="omaha_fast"):
    for name in owner.__all__:
        value, path = getattr(owner, name), f"{prefix}.{name}"
        if inspect.ismodule(value):
            yield from public_names(value, path)
        elif callable(value):
            yield path, getattr(value, "py_func", value), NOT_ASKED
        if inspect.isclass(value):
            yield from public_members(value, path)


def public_members(kind, prefix):
    for name, member in vars(kind).items():
        if name.startswith("_"):
            continue
        if isinstance(member, (*PROPERTIES, enum.property)):
            yield f"{prefix}.{name}", member, NOT_ASKED_OF_A_PROPERTY
        elif inspect.isroutine(member):
            yield f"{prefix}.{name}", getattr(kind, name), NOT_ASKED


NAMES = {path: (value, not_asked) for path, value, not_asked in public_names()}
CLASSES = [value for value, _ in NAMES.values() if inspect.isclass(value)]


@pytest.mark.slow
def test_the_reference_is_fresh():
    written = build_reference.PAGE.read_text(encoding="utf-8")
    assert written == build_reference.reference(), "run `make reference`"


@pytest.mark.parametrize("path", NAMES)
def test_docstring(path):
    value, not_asked = NAMES[path]
    if isinstance(value, enum.EnumType):  # its signature is that of `Enum`
        not_asked = not_asked | {"PR01"}
    elif value in CLASSES and "\n    Attributes\n" in value.__doc__:
        # Users never make a result, so its fields are listed as attributes.
        named = set(re.findall(r"\w+", " ".join(re.findall(r"(.*) : ", value.__doc__))))
        fields = {name for name in inspect.signature(value).parameters if name[0] != "_"}
        assert fields <= named
        not_asked = not_asked | {"PR01"}
    if hasattr(functools.reduce(getattr, path.split(".")[1:], of), "py_func"):
        path += ".py_func"
    errors = [error for error in validate(path)["errors"] if error[0] not in not_asked]
    assert not errors


@pytest.mark.parametrize("path", [path for path in NAMES if inspect.isroutine(NAMES[path][0])])
def test_types(path):
    function = NAMES[path][0]
    if isinstance(function, PROPERTIES):
        function = function.func
    signature = inspect.signature(function)
    hints = {name: value.annotation for name, value in signature.parameters.items()}
    hints["the result"] = signature.return_annotation
    for name, hint in hints.items():
        assert name == "self" or hint is not inspect.Parameter.empty, name
        assert not re.fullmatch(r"(typing\.|_)?Any", str(hint)), name


@pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)
def test_a_class_has_source(kind):
    assert f"class {kind.__name__}" in inspect.getsource(kind)


@pytest.mark.parametrize(
    "make",
    [
        lambda: of.Range("AsAhKsQ"),
        lambda: of.Category.FLUSH,
        lambda: of.starting_hand("AsAhKsKh"),
    ],
)
def test_a_pickle_does_not_say_where_its_class_lives(make):
    value = make()
    stored = pickle.dumps(value)
    assert type(value).__module__.encode() not in stored
    for twin in (pickle.loads(stored), copy.copy(value), copy.deepcopy(value)):
        assert (type(twin), repr(twin)) == (type(value), repr(value))


def test_an_error_pickles_by_its_public_name(python):
    # In a fresh process, since importing Dask's `distributed` changes how every error is pickled.
    code = """
import pickle, omaha_fast as of
stored = pickle.dumps(of.CardError("As is there twice", (1, 2)))
print(b"_runtime" in stored, pickle.loads(stored))"""
    assert python(code) == "False row (1, 2): As is there twice"


@pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)
def test_a_class_in_a_private_module_is_marked_public(kind):
    assert kind in copyreg.dispatch_table or "._" not in kind.__module__
