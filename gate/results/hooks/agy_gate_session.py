"""What the hooks in Python share. The folder that they work in is described in ../session.ts."""
import os
import subprocess
import sys
from json import dumps
from os import write

SESSION = os.path.dirname(HOOKS)
WHOLE_FILE = "(file)"
LONGEST_TEXT = 8000
TESTS_ONLY = os.path.exists(os.path.join(SESSION, "tests-only"))


def read(name):
    with open(os.path.join(SESSION, name), encoding="utf-8") as file:
        return file.read()


def read_focus(folder=""):
    """Maps each wanted file to the names wanted of it. An empty name stands for all of them."""
    if not os.path.exists(os.path.join(SESSION, "focus")):
        return None
    root = read("root")[:-1]
    files = {}
    for line in filter(None, read(os.path.join(folder, "focus")).split("\n")):
        file, name = line.split("\t")
        files.setdefault(os.path.join(root, file), set()).add("" if name == WHOLE_FILE else name)
    return files


FOCUS = read_focus()


def is_wanted(file, name):
    names = FOCUS.get(file, ())
    return "" in names or name in names or (name == WHOLE_FILE and file in FOCUS)


def announce(file=None, name=None):
    """Says which test is running, for code that was put in to find what each test reaches."""
    if TESTS_ONLY:
        os.environ["AGY_GATE_TEST"] = "{}\t{}".format(file, name).replace("\0", "") if file else ""
        ours = {key: value for key, value in os.environb.items() if key.startswith(b"AGY_GATE_")}
        vars(sys).setdefault("agy_gate_variables", {}).update(ours)


announce()


def conceal():
    """Gives tests the environment that they would have had without us, so that no runner which they start is seen."""
    preload = '--require "{}"'.format(os.path.join(HOOKS, "preload.cjs"))
    for name, ours, separator in (
        ("PYTHONPATH", HOOKS, ":"),
        ("PYTHONPATH", HOOKS + "/.", ":"),
        ("PATH", os.path.join(SESSION, "bin"), ":"),
        ("NODE_OPTIONS", preload, " "),
    ):
        padded = separator + os.environ.get(name, "") + separator
        if separator + ours + separator in padded:
            os.environ[name] = padded.replace(separator + ours + separator, separator)[1:-1]
            if not os.environ[name]:
                del os.environ[name]


def follow_subprocesses(_):
    """tox builds each command's environment afresh, so the hooks are put back as the command starts."""
    start = subprocess.Popen.__init__

    def start_hooked(self, *args, **options):
        env = options.get("env")
        if env is not None and not Run.current:
            others = [entry for entry in env.get("PYTHONPATH", "").split(":") if entry not in ("", HOOKS)]
            options["env"] = dict(env, PYTHONPATH=":".join([HOOKS] + others))
        start(self, *args, **options)

    subprocess.Popen.__init__ = start_hooked


def is_assertion(error, traceback, file):
    """A check that failed: an AssertionError, or a plain Exception that the test's own file raised."""
    while traceback and traceback.tb_next:
        traceback = traceback.tb_next
    raised_by_test = traceback and os.path.abspath(traceback.tb_frame.f_code.co_filename) == file
    return isinstance(error, AssertionError) or bool(type(error) is Exception and raised_by_test)


class Run:
    # The run under way in this process. A runner that starts meanwhile was started by a test.
    current = None
    until_caught = False

    def __init__(self, runner):
        reports = os.path.join(SESSION, "reports")
        number = 1000 + len(os.listdir(reports))
        while True:
            self.folder = os.path.join(reports, "{}-{}".format(number, runner))
            try:
                os.mkdir(self.folder)
                break
            except FileExistsError:
                number += 1
        # Opened now, since tests may replace `open` or the whole file system.
        self.records = os.open(os.path.join(self.folder, "records"), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self.failed = False
        Run.current = self

    def write(self, **record):
        bounded = {key: value[:LONGEST_TEXT] if isinstance(value, str) else value for key, value in record.items()}
        try:
            write(self.records, (dumps(bounded, ensure_ascii=False) + "\n").encode("utf-8", "replace"))
        except OSError:
            pass

    def add(self, **test):
        self.failed = self.failed or test["status"] == "failed"
        self.write(**test)

    def end(self, complete):
        Run.current = None
        self.write(complete=complete)
        if self.failed and FOCUS is None and not TESTS_ONLY:
            with open(os.path.join(self.folder, "lineage"), "w") as lineage:
                command = ["/bin/sh", os.path.join(HOOKS, "lineage.sh"), str(os.getpid())]
                subprocess.call(command, stdout=lineage, stderr=subprocess.DEVNULL)
