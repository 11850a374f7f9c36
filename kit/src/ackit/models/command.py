"""Any command as a model: the prompt goes to its standard input, and the reply is its standard output."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ackit.budget import Budget
from ackit.home import user_environment
from ackit.models.base import Model, ModelError, estimate_tokens
from ackit.process import StartError, run_command
from ackit.schemas import Schema

_HARMLESS_VARIABLES = ("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "SSL_CERT_FILE", "SSL_CERT_DIR")


class CommandModel(Model):
    """No shell reads `argv`. In it, `{prompt_file}` holds the prompt and `{workdir}` is where it runs."""

    edits_files = True

    def __init__(
        self,
        name: str,
        budget: Budget,
        timeout: float,
        argv: Sequence[str],
        *,
        tool_free: bool = False,
        pass_env: Sequence[str] = (),
    ) -> None:
        super().__init__(name, budget, timeout)
        self.argv = argv
        self.tool_free = tool_free
        self.pass_env = pass_env

    def _complete(self, prompt: str, schema: Schema | None, workdir: Path | None, timeout: float) -> str:
        with tempfile.TemporaryDirectory(prefix="ackit-", ignore_cleanup_errors=True) as scratch:
            prompt_file, empty = Path(scratch, "prompt.txt"), Path(scratch, "empty")
            prompt_file.write_text(prompt, encoding="utf-8", errors="replace")
            empty.mkdir()
            folder = (workdir or empty).absolute()
            argv = [
                word.replace("{prompt_file}", str(prompt_file)).replace("{workdir}", str(folder))
                for word in self._argv_from(folder)
            ]
            env = user_environment() if workdir else self._scrubbed_environment(empty)
            try:
                finished = run_command(argv, timeout=timeout, cwd=folder, env=env, stdin=prompt)
            except StartError as error:
                raise ModelError(str(error)) from error
        self.budget.charge(estimate_tokens(prompt, finished.stdout))
        if not finished.ok:
            raise ModelError(f"{self.name} {finished.failure}")
        if finished.truncated and not workdir:
            raise ModelError(f"{self.name} printed more than the 1 MB that a reply may hold.")
        return finished.stdout

    def _argv_from(self, folder: Path) -> list[str]:
        """Keeps `python judge.py` working from another folder, unless that has a `judge.py` of its own."""

        def locate(word: str) -> str:
            # Unlike pathlib's, these answer False for a word too long to be a file name.
            only_here = os.path.isfile(word) and not os.path.exists(folder / word)  # noqa: PTH110, PTH113
            return str(Path(word).absolute()) if only_here else word

        program, *arguments = self.argv
        return [locate(program) if os.sep in program else program, *map(locate, arguments)]

    def _scrubbed_environment(self, home: Path) -> dict[str, str]:
        allowed = {*_HARMLESS_VARIABLES, *self.pass_env}
        passed = {name: value for name, value in user_environment().items() if name in allowed}
        return {"HOME": str(home), **passed}
