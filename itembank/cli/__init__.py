"""The command line. A command imports what it needs when it runs, so that all start quickly."""

import errno
import gc
import io
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import click

from itembank.cli import output
from tasks.errors import BadRequest, ItembankError
from workers.tuning import for_our_own_process

# The shell's codes for a process that a signal ended: 128 and the signal's number.
INTERRUPTED = 130
BROKEN_PIPE = 141


def main() -> NoReturn:
    for_our_own_process()
    os.environ["PYTHONSAFEPATH"] = "1"  # child processes ignore a `tasks.py` in this folder too
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # see workers.tuning; saves starting them
    # We use none, and pydantic would read every installed package's metadata to find them.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed, as some schedulers leave it
            setattr(sys, name, Path(os.devnull).open("r+"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    code = run(sys.argv[1:])
    if embedded := sys.modules.get("workers.embedded"):
        # A stage may still be inside a model. Python would end its thread as it shuts down, and
        # ONNX Runtime answers that by aborting the process.
        embedded.stop()
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(code)
    gc.freeze()  # or Python would search every loaded module and model for garbage as it exits
    sys.exit(code)


def run(arguments: list[str]) -> int:
    """Run one command, and turn whatever ends it into a message and an exit code."""
    output.begin()
    try:
        from itembank.cli.root import root  # here, so that an early Ctrl-C is quiet too

        with root.make_context("itembank", list(arguments)) as context:
            root.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show(usage := io.StringIO())
        output.tell(usage.getvalue().rstrip())
        return error.exit_code
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED
    except BrokenPipeError:
        _discard_stdout()
        return BROKEN_PIPE
    except ItembankError as error:
        output.report(error)
    except UnicodeEncodeError as error:  # only bytes from the command line get this far
        output.report(BadRequest(f"{error.object!r} is not valid text in this locale."))
    except OSError as error:
        _discard_stdout()
        output.report(ItembankError(_explain(error)))
    return output.exit_code()


def _discard_stdout() -> None:
    """Python flushes stdout once more at exit, and would complain again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _explain(error: OSError) -> str:
    where = f"{error.filename}: " if error.filename else ""
    full = error.errno in (errno.ENOSPC, errno.EDQUOT)
    advice = " Free some space, then run the command again." if full else ""
    return f"{where}{error.strerror or error}.{advice}"
