"""Has a runner go over several rounds, each in a fork made once the tests are loaded. See ../rounds.ts."""
import os
import shutil
import signal
import sys

from agy_gate_session import FOCUS, SESSION, Run, announce, read, read_focus

HAS_ROUNDS = os.path.isdir(os.path.join(SESSION, "rounds"))


def fork_rounds(loaded, runner):
    """Returns in each round's process, with a run of its own, which must `leave`. At the end it returns None."""
    shutil.rmtree(loaded.folder)
    for number in range(len(os.listdir(os.path.join(SESSION, "rounds")))):
        child = os.fork()
        if child == 0:
            return enter(os.path.join("rounds", str(number)), number, runner)
        os.waitpid(child, 0)
    return None


def enter(folder, number, runner):
    signal.alarm(int(read(os.path.join(folder, "seconds"))))
    os.environ.update(line.split("=", 1) for line in read(os.path.join(folder, "env")).splitlines())
    announce()
    FOCUS.clear()
    FOCUS.update(read_focus(folder))
    run = Run(runner)
    run.until_caught = os.path.exists(os.path.join(SESSION, folder, "until-caught"))
    with open(os.path.join(run.folder, "round"), "w") as file:
        file.write(str(number))
    return run


def leave(run, complete):
    run.end(complete)
    os._exit(0)


def run_suite_in_rounds(loaded, run_once):
    """For unittest. Nothing is left for the runner to report, so the process ends here."""
    run = fork_rounds(loaded, "unittest")
    try:
        if run:
            run_once(run)
    finally:
        sys.stdout.flush()
        os._exit(0)


def pytest_plugin(recorder, hookimpl, is_wanted):
    class Rounds:
        run = None

        @hookimpl(tryfirst=True)
        def pytest_runtestloop(self, session):
            if session.config.pluginmanager.has_plugin("dsession"):
                return None
            self.run = recorder.run = fork_rounds(recorder.run, "pytest")
            if not self.run:
                return True
            self.session = session
            session.config.option.tbstyle = "line"  # Formatting a traceback takes longer than most tests.
            session.config.option.maxfail = 0
            session.items[:] = filter(is_wanted, session.items)
            return None

        @hookimpl(trylast=True)
        def pytest_runtest_logreport(self, report):
            if self.run and self.run.until_caught and getattr(report, "agy_gate_failure", None) == "assertion":
                self.session.shouldstop = "A probe was caught."

        @hookimpl(tryfirst=True)
        def pytest_sessionfinish(self, session):
            """A round tears down its fixtures, but not what the session set up for the rounds after it too."""
            if self.run:
                try:
                    session.config.pluginmanager.get_plugin("runner").pytest_sessionfinish(session)
                finally:
                    leave(self.run, recorder.ended >= len(session.items))

    return Rounds()
