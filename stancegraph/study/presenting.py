"""Seeing the debate, and taking it elsewhere."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from stancegraph.database.paths import expand_home
from stancegraph.errors import BadInputError
from stancegraph.loaders.sources import PathLike
from stancegraph.study.base import StudyBase

if TYPE_CHECKING:
    from stancegraph.loaders.erasure import Erased
    from stancegraph.polarization.polarize import Period, Polarization
    from stancegraph.report.browsing import Browsing
    from stancegraph.report.export import Exported
    from stancegraph.report.page import Reported


class Presenting(StudyBase):
    def polarization(
        self,
        *,
        edges: str | Iterable[str] = (),
        sides: PathLike | None = None,
        by: "Period | None" = None,
        sentiment: str | None = None,
        shuffles: int | None = None,
        random_seed: int = 0,
    ) -> "Polarization":
        """Measure how divided the sides are, and store each user's PageRank as `influence`.

        `edges` chooses among retweet, mention, reply and quote. `sides` is a file of your own labels.
        `sentiment` is a Hugging Face model or folder, which adds the affective measure.
        """
        from stancegraph.polarization.polarize import Request, polarize

        with self._writing() as graph:
            return polarize(graph, Request(edges, sides, by, sentiment, shuffles, random_seed))

    def report(self, *, public: PathLike | None = None, names: bool = False) -> "Reported":
        """Compute what is missing, and write report.html.

        It names nobody but the accounts in the file `public` (an id or handle a line), or with `names` anyone.
        """
        from stancegraph.report.page import report

        with self._writing() as graph:
            return report(graph, names, public)

    def export(
        self, *formats: str, out: PathLike | None = None, pseudonymize: bool = False, most_users: int = 20_000
    ) -> "Exported":
        """Write any of csv (the default), parquet, gexf, npz and replication to `out`, or to the study's export/.

        `most_users` bounds the GEXF file. `pseudonymize` gives users stable codes, and drops text, profiles
        and post ids. It writes to a folder of its own: the study's pseudonymized/, or an `out` that has no other use.
        """
        from stancegraph.report.export import export

        default = self._folder.pseudonymized if pseudonymize else self._folder.exports
        folder = expand_home(out) if out else default
        with self._writing() as graph:
            return export(graph, formats or ["csv"], folder, pseudonymize, most_users)

    def erase(self, *users: str) -> "Erased":
        """Remove people, named by id or handle, from the study's graph and files, and from later loads.

        The study's own database is then rebuilt, so name everyone in one call.
        """
        from stancegraph.report.erase import erase

        if not users:
            raise BadInputError("name the users to erase, by id or handle.")
        with self._writing() as graph:
            return erase(graph, [str(user) for user in users])

    def _write_report(self) -> Path:
        """`report` from stored results only."""
        from stancegraph.report.page import write_report

        return write_report(self._graph).path

    def browse(self) -> "Browsing":
        """Colour the sides for Neo4j Browser, and keep the study's server up until `stop`."""
        from stancegraph.report.browsing import Browsing, colour_sides, write_saved_queries

        with self._writing() as graph:
            labels, saved_queries = colour_sides(graph), write_saved_queries(graph.folder)
        status = self.start() if self._connection.server else self.status()
        return Browsing(**vars(status), labels=labels, saved_queries=saved_queries)
