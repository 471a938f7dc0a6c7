"""The command line behind each kind of victim that runs as a subprocess."""

import importlib.util
import shlex
import shutil
import sys
from pathlib import Path

from argot_cli.errors import UsageError


def user_command(line: str) -> list[str]:
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise UsageError(f"cannot split the victim's command: {str(error).lower()}") from None
    if not words:
        raise UsageError("--victim cmd: needs a command, as in 'cmd:python serve.py'")
    if not shutil.which(words[0]):
        if "=" in words[0]:
            raise UsageError("cannot run the victim: it runs without a shell, so put `env` before NAME=VALUE")
        raise UsageError(f"cannot run the victim: {words[0].split(' ')[0]} is not an executable program")
    return words


def huggingface_command(model: str) -> list[str]:
    if not all(map(importlib.util.find_spec, ("torch", "transformers"))):
        raise UsageError("hf: needs torch and transformers; from Argot's folder, run: pip install '.[huggingface]'")
    return module_command("argot_cli.victims.local.huggingface", hub_name_or_folder(model))


def hub_name_or_folder(model: str) -> str:
    folder = Path(model).expanduser()
    if model.startswith(("/", ".", "~")) and not folder.is_dir():
        raise UsageError(f"{model}: no such folder")
    return str(folder)


def function_command(address: str) -> list[str]:
    module, _, function = address.partition(":")
    if not all(part.isidentifier() for part in f"{module}.{function}".split(".")) or module.endswith(".py"):
        raise UsageError("--victim py: takes MODULE:FUNCTION, as in py:model:predict for predict() in model.py")
    # -P keeps the modules beside the program from shadowing others.
    return [sys.executable, "-P", str(Path(__file__).parent.parent / "local/function.py"), address]


def module_command(module: str, *arguments: str) -> list[str]:
    """Call the `main` of one of Argot's modules in another Python, which finds modules where this one does."""
    path = [entry for entry in sys.path if isinstance(entry, str)]
    program = f"import sys; sys.path[:] = {path!a}; from {module} import main; main(*sys.argv[1:])"
    return [sys.executable, "-c", program, *arguments]
