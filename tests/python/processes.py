import subprocess
import sys
import textwrap


def run_python(code):
    """What the code prints in a new interpreter, where it must succeed and warn of nothing."""
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(code)], capture_output=True,
                          text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()
