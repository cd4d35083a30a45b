"""Loaded first into every Python process of a command, old ones too. It starts the hooks, and gives way."""
import os
import sys

HOOKS = os.path.dirname(os.path.abspath(__file__))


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


if sys.version_info >= (3, 6):
    with open(os.path.join(HOOKS, "agy_gate_watch.py"), "rb") as source:
        exec(compile(source.read(), "<agy-gate>", "exec"), {"__name__": "agy_gate_watch", "HOOKS": HOOKS})
sys.path[:] = [entry for entry in sys.path if entry != HOOKS]
give_way()
