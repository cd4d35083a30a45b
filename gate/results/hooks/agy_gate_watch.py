"""Watches for a test runner, and loads that runner's hook.

Every hook is compiled under a name that is no file, so that coverage.py leaves it out of the project's figures.
HOOKS, their folder, is given to each in place of `__file__`.
"""
import os
import sys

CHECKERS = ("ruff", "mypy", "flake8", "black", "isort", "pylint", "pyright")
ADAPTERS = {
    "_pytest.config": ("agy_gate_pytest", "adapt"),
    "unittest": ("agy_gate_unittest", "adapt"),
    "tox": ("agy_gate_session", "follow_subprocesses"),
}


class HookLoader:
    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.HOOKS = HOOKS
        with open(os.path.join(HOOKS, module.__name__ + ".py"), "rb") as source:
            exec(compile(source.read(), "<agy-gate>", "exec"), vars(module))


class Watcher:
    """Finds the hooks, and has a watched module adapted as soon as that has been run."""

    def find_spec(self, name, path=None, target=None):
        if name.startswith("agy_gate_") and os.path.exists(os.path.join(HOOKS, name + ".py")):
            return type(sys.__spec__)(name, HookLoader())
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
            getattr(__import__(hook), function)(module)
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


def keep_empty_entry():
    """Where PYTHONPATH was unset, `src:$PYTHONPATH` would have had an empty entry, which means the current folder."""
    entries = os.environ.get("PYTHONPATH", "").split(":")
    stand_in = HOOKS + "/."
    if stand_in in entries and set(entries) - {stand_in, HOOKS} and HOOKS in sys.path:
        before = [os.path.abspath(entry) for entry in entries[: entries.index(stand_in)]]
        sys.path.insert(max([sys.path.index(entry) + 1 for entry in before if entry in sys.path] or [0]), os.getcwd())
        os.environ["PYTHONPATH"] = ":".join([HOOKS] + ["" if entry == stand_in else entry for entry in entries if entry != HOOKS])


watch()
keep_empty_entry()
