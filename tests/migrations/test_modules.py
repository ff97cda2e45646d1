"""Pickles that name the modules of 1.0 and 1.1.0 load as today's classes, with plain `pickle.load`."""

import io
import pickle
import sys

import pytest

from oracle.migrations.modules import MOVED, RENAMED
from tests.release_1.support import SAVED, output

CLASSES = (SAVED / "pickled_classes.txt").read_text("utf-8").split()
"""The classes that a user of those releases could hold: those exported or returned, and their parts."""
PICKLES = sorted(SAVED.rglob("*.pickle"))


class Recorder(pickle.Unpickler):
    def __init__(self, data):
        super().__init__(io.BytesIO(data))
        self.modules = set()

    def find_class(self, module, name):
        self.modules.add(module)
        return super().find_class(module, name)


@pytest.mark.parametrize("name", [*CLASSES, *(f"oracle.{name}" for name in RENAMED)])
def test_an_old_name_finds_a_class(name):
    assert isinstance(Recorder(b"").find_class(*name.rsplit(".", 1)), type)


@pytest.mark.parametrize("module", sorted(set(MOVED.values())))
def test_each_target_is_a_file_of_today(module):
    assert Recorder(b"").find_class(module, "__file__").endswith(".py")


def test_the_pickles_load_in_a_process_that_has_imported_nothing():
    program = "import pickle, sys; print(len([pickle.load(open(path, 'rb')) for path in sys.argv[1:]]))"
    assert int(output([sys.executable, "-c", program, *PICKLES])) == len(PICKLES) > 50


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("path", PICKLES, ids=lambda path: path.stem)
def test_an_object_that_is_pickled_again_names_only_todays_modules(path):
    again = Recorder(pickle.dumps(pickle.loads(path.read_bytes())))
    again.load()
    own = {module for module in again.modules if module.startswith("oracle.")}
    assert not {module for module in own if module[7:] in MOVED or module.startswith("oracle.migrations")}
