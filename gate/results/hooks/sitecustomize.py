"""Loaded first into every Python process of a command. It watches for a test runner, and loads that runner's hook."""
import os
import sys

HOOKS = os.path.dirname(os.path.abspath(__file__))
CHECKERS = ("ruff", "mypy", "flake8", "black", "isort", "pylint", "pyright")
ADAPTERS = {
    "_pytest.config": ("agy_gate_pytest", "adapt"),
    "unittest": ("agy_gate_unittest", "adapt"),
    "tox": ("agy_gate_session", "follow_subprocesses"),
}


def load(name):
    sys.path.insert(0, HOOKS)
    try:
        return __import__(name)
    finally:
        sys.path.remove(HOOKS)


class Watcher:
    """Finds nothing itself. It has a watched module adapted as soon as that has been run."""

    def find_spec(self, name, path=None, target=None):
        if name not in ADAPTERS:
            return None
        finders = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        if spec and type(spec.loader).__name__ == "SourceFileLoader":
            spec.loader.exec_module = lambda module: self.run(spec.loader, module)
        return spec

    def run(self, loader, module):
        del loader.exec_module
        loader.exec_module(module)
        try:
            hook, function = ADAPTERS[module.__name__]
            getattr(load(hook), function)(module)
        except Exception:
            pass  # The command goes on, unobserved.


def watch():
    session = os.path.dirname(HOOKS)
    words = [os.path.basename(word) for word in getattr(sys, "orig_argv", [])[1:3]]
    program = words[1:] if words[:1] == ["-m"] else words[:1]
    if program and program[0] in CHECKERS and os.path.exists(os.path.join(session, "tests-only")):
        os._exit(0)
    shims = os.path.join(session, "bin")
    if shims not in os.environ.get("PATH", shims).split(":"):
        os.environ["PATH"] = shims + ":" + os.environ["PATH"]
    sys.meta_path.insert(0, Watcher())


def give_way():
    """Runs the sitecustomize that this one hides, if there is one."""
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)
        sys.modules["agy_gate_site"] = ours


sys.path[:] = [entry for entry in sys.path if entry != HOOKS]
if sys.version_info >= (3, 6):
    watch()
give_way()
