"""A plugin that is registered by hand, so that no option, entry point or line of the header changes."""
import os
import sys

from agy_gate_rounds import HAS_ROUNDS, pytest_plugin
from agy_gate_session import FOCUS, WHOLE_FILE, Run, announce, conceal, is_assertion, is_wanted

ONLY_LISTING = ("collectonly", "help", "version", "markers", "showfixtures", "show_fixtures_per_test", "setuponly", "setupplan", "cacheshow")


def adapt(module):
    get_config = module.get_config

    def get_watched_config(*args, **options):
        config = get_config(*args, **options)
        if not Run.current:
            try:
                register(config, module.hookimpl)
            except Exception:
                pass  # The command goes on, unobserved.
        return config

    module.get_config = get_watched_config


def register(config, hookimpl):
    # An xdist worker runs tests and sends their reports to the process that started it, which records them.
    is_worker = "PYTEST_XDIST_WORKER" in os.environ

    class Executor:
        @hookimpl(tryfirst=True)
        def pytest_collection(self):
            if not config.pluginmanager.has_plugin("dsession"):
                conceal()

        @hookimpl(hookwrapper=True)
        def pytest_runtest_protocol(self, item):
            announce(*identify(item))
            yield
            announce()

        @hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_runtest_makereport(self, item, call):
            report = (yield).get_result()
            report.agy_gate_test = identify(item)
            if report.failed:
                report.agy_gate_failure = kind_of(call.excinfo, report.agy_gate_test[0])

    class Narrower:
        def pytest_ignore_collect(self, collection_path):
            wanted = collection_path.is_dir() or collection_path.name == "__init__.py" or os.path.realpath(collection_path) in FOCUS
            if not wanted:
                keep_importable(collection_path, config)
            return None if wanted else True

        @hookimpl(trylast=True)
        def pytest_collection_modifyitems(self, items):
            items[:] = [item for item in items if is_wanted(*identify(item))]

        @hookimpl(trylast=True)
        def pytest_sessionfinish(self, session, exitstatus):
            if exitstatus == 5:  # No tests, which must not stop the rest of the command.
                session.exitstatus = 0

    class Recorder:
        run = None
        expected = None
        ended = 0

        def __init__(self):
            self.reports = {}

        @hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_load_initial_conftests(self, early_config):
            if any(getattr(early_config.known_args_namespace, option, None) for option in ONLY_LISTING):
                config.pluginmanager.unregister(self)
                yield
                return
            self.run = Run("pytest")
            outcome = yield
            error = outcome.excinfo and outcome.excinfo[1]
            if hasattr(error, "path"):
                self.run.add(name=WHOLE_FILE, file=str(error.path), status="failed", failure="load", message=str(error))
            if error:
                self.run.end(False)

        def pytest_collectreport(self, report):
            if not report.passed:
                file, name = self.locate(report.nodeid)
                self.run.add(name=name, file=file, status=report.outcome, failure="load", message=words_of(report))

        def pytest_collection_finish(self, session):
            self.expected = len(session.items)

        @hookimpl(optionalhook=True)
        def pytest_xdist_node_collection_finished(self, ids):
            self.expected = len(ids)

        def pytest_runtest_logreport(self, report):
            key = (report.nodeid, getattr(report, "node", None))
            if report.when == "setup" or report.outcome == "rerun":
                self.reports[key] = []  # Only the last try counts.
            if report.outcome != "rerun":
                self.reports.setdefault(key, []).append(report)
            crashed = report.when not in ("setup", "call", "teardown")
            if (report.when == "teardown" or crashed) and report.outcome != "rerun":
                self.record(self.reports.pop(key))

        def record(self, reports):
            """A test's setup, subtests, call and teardown make one result."""
            own = [report for report in reports if not hasattr(report, "context")]
            if not any(report.when == "call" or not report.passed for report in own):
                return  # It was interrupted, or will be tried again.
            self.ended += 1
            file, name = getattr(reports[-1], "agy_gate_test", None) or self.locate(reports[-1].nodeid)
            failed = [report for report in reports if report.failed]
            skipped = [report for report in own if report.skipped or hasattr(report, "wasxfail")]
            if failed:
                failure = getattr(failed[0], "agy_gate_failure", "error")
                message = "\n".join(words_of(report) for report in failed[:20])
                self.run.add(name=name, file=file, status="failed", failure=failure, message=message)
            elif skipped:
                self.run.add(name=name, file=file, status="skipped", message=words_of(skipped[0]))
            else:
                self.run.add(name=name, file=file, status="passed")

        def locate(self, nodeid):
            return os.path.join(str(getattr(config, "rootpath", None) or config.rootdir), nodeid.split("::")[0]), name_of(nodeid)

        @hookimpl(trylast=True)
        def pytest_unconfigure(self):
            if self.run:
                self.run.end(self.expected is not None and self.ended >= self.expected)

    config.pluginmanager.register(Executor(), "agy-gate-executor")
    if FOCUS is not None:
        import pytest

        if int(pytest.__version__.split(".")[0]) < 7:
            del Narrower.pytest_ignore_collect
        config.pluginmanager.register(Narrower(), "agy-gate-narrower")
    if is_worker:
        Run.current = config
    else:
        recorder = Recorder()
        config.pluginmanager.register(recorder, "agy-gate-recorder")
        if HAS_ROUNDS:
            rounds = pytest_plugin(recorder, hookimpl, lambda item: is_wanted(*identify(item)))
            config.pluginmanager.register(rounds, "agy-gate-rounds")


def keep_importable(path, config):
    """To collect a module puts its folder on the path, and other tests may rest on that."""
    is_collected = config.getoption("doctestmodules", False) or any(map(path.match, config.getini("python_files")))
    is_top_level = path.suffix == ".py" and not path.with_name("__init__.py").exists()
    if is_collected and is_top_level and str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))


def identify(item):
    """Worked out before the test runs, which may replace the file system."""
    if not hasattr(item, "agy_gate_test"):
        item.agy_gate_test = os.path.realpath(str(getattr(item, "path", None) or item.fspath)), name_of(item.nodeid)
    return item.agy_gate_test


def name_of(nodeid):
    path, bracket, parameters = nodeid.partition("::")[2].partition("[")
    return path.replace("::", " > ") + bracket + parameters or WHOLE_FILE


def kind_of(excinfo, file):
    if excinfo is None:
        return "assertion"  # A strict xfail that passed.
    error = excinfo.value
    error = (getattr(error, "failures", None) or [error])[0] if type(error).__name__ == "MultipleDoctestFailures" else error
    failed = type(error).__name__ in ("Failed", "DocTestFailure") and not str(error).startswith("Timeout")
    return "assertion" if failed or is_assertion(error, excinfo.tb, file) else "error"


def words_of(report):
    if hasattr(report, "wasxfail"):
        return "expected to fail: " + report.wasxfail
    if isinstance(report.longrepr, (tuple, list)):
        return str(report.longrepr[-1])
    crash = getattr(report.longrepr, "reprcrash", None)
    if not crash:
        return str(report.longrepr)
    subtest = report.head_line + ": " if hasattr(report, "context") else ""
    return "{}{}\n    at {}:{}".format(subtest, crash.message, crash.path, crash.lineno)
