"""Taps the result that the outermost suite is run with, whichever runner made it."""
import os
import re
import sys
from traceback import extract_tb, format_exception_only

from agy_gate_rounds import HAS_ROUNDS, run_suite_in_rounds
from agy_gate_session import FOCUS, WHOLE_FILE, Run, announce, conceal, is_assertion, is_wanted

# The run that `unittest.main` has begun, while it loads the tests.
loading = []
# unittest leaves the frames of modules that say this out of its tracebacks.
__unittest = True


def adapt(unittest):
    create_tests = unittest.TestProgram.createTests
    run_suite = unittest.TestSuite.run

    def create_watched_tests(self, *args, **options):
        if not Run.current:
            loading.append(begin())
        return create_tests(self, *args, **options)

    def run_watched_suite(self, result, *args, **options):
        run = loading.pop() if loading else None if Run.current else begin()
        if not run:
            return run_suite(self, result, *args, **options)
        if HAS_ROUNDS:
            run_suite_in_rounds(run, lambda own: run_recorded(own, self, result, *args, **options))
        return run_recorded(run, self, result, *args, **options)

    def run_recorded(run, self, result, *args, **options):
        if FOCUS is not None:
            narrow(self)
        recorder = Recorder(run, result)
        expected = self.countTestCases()
        outcome = run_suite(self, result, *args, **options)
        recorder.detach()
        run.end(not recorder.lost_tests and (not result.shouldStop or recorder.ended >= expected))
        return outcome

    unittest.TestProgram.createTests = create_watched_tests
    unittest.TestSuite.run = run_watched_suite


def begin():
    try:
        run = Run("unittest")
    except OSError:
        return None
    conceal()
    return run


def narrow(suite):
    for test in suite:
        if hasattr(test, "_tests"):
            narrow(test)
    suite._tests = [test for test in suite if hasattr(test, "_tests") or is_wanted(*identify(test))]


def identify(test):
    kind = type(test)
    if kind.__module__ == "unittest.loader":  # It stands for a module that failed to load, or skipped itself.
        return find_module(test._testMethodName), WHOLE_FILE
    if hasattr(test, "_dt_test"):
        return os.path.realpath(test._dt_test.filename or ""), test.id()
    if kind.__name__ == "_ErrorHolder":  # As in "setUpClass (tests.test_cart.Totals)".
        fixture, owner = re.match(r"(\S+) \((.*)\)", test.id()).groups()
        module, name = (owner, "") if owner in sys.modules else owner.rsplit(".", 1)
        return file_of(module), " > ".join(filter(None, [name, fixture]))
    prefix = kind.__module__ + "." + kind.__qualname__ + "."
    title = test.id()[len(prefix) :] if test.id().startswith(prefix) else test.id()
    return file_of(kind.__module__), kind.__qualname__ + " > " + title


def file_of(module):
    file = getattr(sys.modules.get(module), "__file__", None)
    return file and os.path.realpath(file)


def find_module(name):
    for folder in sys.path:
        for ending in (".py", "/__init__.py"):
            file = os.path.join(folder, name.replace(".", "/") + ending)
            if os.path.exists(file):
                return os.path.realpath(file)
    return None


class Recorder:
    EVENTS = "startTest stopTest addSuccess addFailure addError addSkip addExpectedFailure addUnexpectedSuccess addSubTest".split()

    def __init__(self, run, result):
        self.run = run
        self.result = result
        self.test = None
        self.ended = 0
        self.lost_tests = False
        self.events = [event for event in self.EVENTS if hasattr(result, event) and event not in vars(result)]
        for event in self.events:
            setattr(result, event, self.tap(getattr(result, event), getattr(self, event)))

    @staticmethod
    def tap(original, listener):
        def both(*args, **options):
            try:
                listener(*args, **options)
            except Exception:
                pass  # Our own faults must never reach the user's command.
            return original(*args, **options)

        return both

    def detach(self):
        for event in self.events:
            delattr(self.result, event)

    def startTest(self, test):
        file, name = identify(test)
        self.test = {"file": file, "name": name}
        announce(file, name)

    def stopTest(self, test):
        ended, self.test = self.test, None
        announce()
        if ended and "status" in ended:
            self.ended += 1
            self.run.add(**ended)
            if self.run.until_caught and ended.get("failure") == "assertion":
                self.result.stop()

    def note(self, test, **outcome):
        """A test and its subtests make one result, in which the first failure decides."""
        if self.test is None:
            file, name = identify(test)
            self.lost_tests = self.lost_tests or (outcome["status"] == "failed" and "setUp" in name)
            self.run.add(file=file, name=name, **outcome)
        elif self.test.get("status") != "failed":
            self.test.update(outcome)
        elif outcome["status"] == "failed":
            self.test["message"] = (self.test["message"] + "\n" + outcome["message"])[:8000]

    def addSuccess(self, test):
        self.note(test, status="passed")

    def addSkip(self, test, reason):
        if hasattr(test, "test_case"):  # Only a subtest was skipped.
            self.test.setdefault("status", "passed")
        else:
            self.note(test, status="skipped", message=str(reason))

    def addExpectedFailure(self, test, err):
        self.note(test, status="skipped", message="expected to fail")

    def addUnexpectedSuccess(self, test):
        self.note(test, status="failed", failure="assertion", message="It was expected to fail.")

    def addError(self, test, err, label=""):
        kind, error, traceback = err
        file, name = identify(test)
        failure = "load" if name == WHOLE_FILE else "assertion" if is_assertion(error, traceback, file) else "error"
        frames = [frame for frame in extract_tb(traceback) if "/unittest/" not in frame.filename][-3:]
        places = ["    at {}:{}".format(frame.filename, frame.lineno) for frame in reversed(frames)]
        words = label + "".join(format_exception_only(kind, error)).rstrip()
        self.note(test, status="failed", failure=failure, message="\n".join([words] + places))

    addFailure = addError

    def addSubTest(self, test, subtest, err):
        if err:
            self.addError(test, err, subtest.id()[len(test.id()) :].strip() + ": ")
