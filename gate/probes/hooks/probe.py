# Run once in each process that loads an instrumented file. docs/reference/probes.md describes the switch and the log.
import datetime
import enum
import numbers
import os
import sys
import threading

write = os.write
# The runner's hook keeps a copy that no test clears. Either is ten times as quick to read as `os.environ`.
variables = getattr(sys, "agy_gate_variables", None)
if variables is None:
    variables = getattr(os.environ, "_data", {})
try:
    log = os.open("LOG_FILE", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
except OSError:
    log = None

setting = b"0 0 0"
running = test = None
run = fuel = nudge = hits = leaves = 0
active = seen = frozenset()
changed = False
# To ask these for their truth runs none of the project's code.
PLAIN = {bool, type(None), int, float, str, bytes, list, tuple, dict, set, frozenset}


class EndlessLoop(Exception):
    pass


def wait_unless_alone(condition, timeout=None, wait=threading.Condition.wait):
    """The only thread would wait for ever. To say so takes no clock, so it is as quick and sure on a busy machine."""
    is_alone = threading.active_count() == len(sys._current_frames()) == 1
    if timeout is None and is_alone and not {"gevent", "eventlet"} & set(sys.modules):
        raise EndlessLoop("agy-gate: this probe made an endless wait")
    return wait(condition, timeout)


def record(event):
    if event in seen or log is None:
        return
    seen.add(event)
    write(log, "{}\t{}\t{}\n".format(run, event, test.replace("\n", " ")).encode("utf-8", "replace"))


def is_active(probe, matters=True):
    global setting, running, test, run, fuel, nudge, active, seen, hits, leaves
    now = variables.get(b"AGY_GATE_PROBE", setting), variables.get(b"AGY_GATE_TEST", b"")
    if now != (setting, running):
        setting, running = now
        test = running.decode("utf-8", "replace")
        run, fuel, nudge, *active = map(int, setting.split())
        seen, hits, leaves = set(), 0, 0
        if fuel:
            threading.Condition.wait = wait_unless_alone
    hits += 1
    if active:
        if hits > fuel:
            raise EndlessLoop("agy-gate: this probe made an endless loop")
        return matters and probe in active
    if matters:
        record(probe)
    if hits % 4096 == 0:
        record("*{}".format(hits))
    return False


def pick(right, wrong, above, below):
    """Picks the wrong form of one part of a value: of every part, or under a nudge of one part alone."""
    global leaves, changed
    leaves += 1
    if nudge and abs(nudge) != leaves:
        return right
    changed = True
    return wrong if not nudge else above if nudge > 0 else below


def spoil(it, depth):
    kind = type(it)
    if it is None:
        return pick(it, "wrong", "wrong", False) if depth == 0 or nudge else it
    if kind is bool:
        return pick(it, not it, not it, not it)
    if isinstance(it, enum.Enum):
        others = [member for member in kind if member is not it]
        return pick(it, others[0], others[0], others[-1]) if others else it
    if isinstance(it, numbers.Number):
        step = (abs(it) or 1) / 1e5 if kind is float else 1
        return pick(it, it + 1, it + step, it - step) if it + 1 != it == it else pick(it, 0, 0, 1)
    if isinstance(it, str):
        return pick(it, "" if it == "wrong" else "wrong", it + "~", "~" + it)
    if isinstance(it, (bytes, bytearray)):
        return pick(it, kind(b"wrong"), it + b"~", kind(b"~") + it)
    if isinstance(it, (datetime.date, datetime.timedelta)):
        day = datetime.timedelta(days=1)
        return pick(it, it + 400 * day, it + day, it - day)
    if isinstance(it, BaseException):
        reworded = kind.__new__(kind, "wrong")
        vars(reworded).update(vars(it))
        return pick(it, reworded, reworded, Exception(*it.args))
    return spoil_parts(it, depth + 1) if depth < 4 else it


def spoil_parts(it, depth):
    kind = type(it)
    if isinstance(it, tuple):
        return tuple.__new__(kind, [spoil(item, depth) for item in it])
    if kind in (list, set, frozenset):
        items = [spoil(item, depth) for item in it]
        more = items + (items[-1:] or ["wrong"])
        return kind(pick(items, more, more, items[::-1] if len(items) > 1 else more))
    if isinstance(it, dict):
        copy = it.copy()
        for key in it:
            copy[key] = spoil(it[key], depth)
        if (nudge or not it) and pick(False, True, True, True):
            copy["wrong"] = "wrong"
        return copy
    if kind.__name__ in ("generator", "map", "filter", "zip") or kind.__name__.endswith("iterator"):
        return spoil_lazily(it, depth)
    # An instance may not bear copying, so it is changed where it is.
    if depth <= 2 and not callable(it) and kind.__name__ != "module":
        slots = [name for base in kind.__mro__ for name in vars(base).get("__slots__", ())]
        for name in list(getattr(it, "__dict__", ())) + slots:
            if not name.startswith("__") and hasattr(it, name):
                object.__setattr__(it, name, spoil(getattr(it, name), depth))
    return it


def spoil_lazily(items, depth):
    if not pick(False, True, True, True):
        return items
    return (spoil(item, depth) for item in items)


def on(probe, matters=True):
    if not is_active(probe, matters):
        return False
    record(probe)
    return True


def force(probe, wanted, it):
    kind = type(it)
    is_plain = kind in PLAIN or not (hasattr(kind, "__bool__") or hasattr(kind, "__len__"))
    return wanted if on(probe, not is_plain or bool(it) != wanted) else it


def keywords(probe):
    return (lambda **_: {}) if on(probe) else dict


def may_meet(left, right):
    return not {type(left), type(right)} <= {int, float, str} or left == right


def value(probe, it):
    global changed
    if not is_active(probe):
        return it
    changed = False
    wrong = spoil(it, 0)
    # A function, or an object with nothing in it that can be changed, has no wrong form of its own type.
    if not changed and not nudge:
        wrong = pick(it, "wrong", it, it)
    if nudge >= 1e9:
        record("*{}".format(min(leaves, 1000)))
    if not changed:
        return it
    record(probe)
    return wrong
