"""Results as one HTML page."""

import html
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hooke import _core
from hooke._errors import InputError
from hooke._options import FilePath


@dataclass(frozen=True)
class Report:
    """A page with an animation, plots and tables, which needs no network. A notebook shows it."""

    html: str = field(repr=False)

    def save(self, file: FilePath) -> None:
        """Writes the page. If that fails, the file keeps what it had."""
        _core.save([(Path(file).absolute(), self.html.encode())], [])

    def _repr_html_(self) -> str:
        return (
            '<iframe title="Hooke report" sandbox="allow-scripts allow-downloads allow-modals" '
            f'style="width: 100%; height: 720px; border: 0" srcdoc="{html.escape(self.html)}"></iframe>'
        )


class Reported:
    """A result that has a report."""

    _make_page: Callable[[], str] | None = None
    _page: str | None = None

    def report(self) -> Report:
        """The page that the command line's --report writes. End a notebook's cell with it, or `save` it."""
        if self._page is None:
            if self._make_page is None:
                raise InputError("this result was pickled without its report. Call report() before pickling it.")
            self._page = self._make_page()
        return Report(self._page)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_make_page": None}
