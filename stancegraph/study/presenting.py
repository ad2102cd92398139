"""Seeing the debate, and taking it elsewhere."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from stancegraph.database.paths import expand_home
from stancegraph.errors import BadInputError
from stancegraph.loaders import erasure
from stancegraph.loaders.sources import PathLike
from stancegraph.progress import log
from stancegraph.study.base import StudyBase

if TYPE_CHECKING:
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

    def report(self, *, names: bool = False) -> "Reported":
        """Compute what is missing, and write report.html. Only with `names` does it name ordinary users."""
        from stancegraph.report.page import report

        with self._writing() as graph:
            return report(graph, names)

    def export(
        self, *formats: str, out: PathLike | None = None, pseudonymize: bool = False, most_users: int = 20_000
    ) -> "Exported":
        """Write any of csv (the default), parquet, gexf, npz and replication to `out`, or to the study's export/.

        `most_users` bounds the GEXF file. `pseudonymize` gives users stable codes, and drops text, profiles
        and post ids.
        """
        from stancegraph.report.export import export

        with self._writing() as graph:
            return export(
                graph,
                formats or ["csv"],
                expand_home(out) if out else self._folder.exports,
                pseudonymize,
                most_users,
            )

    def erase(self, *users: str) -> erasure.Erased:
        """Remove people, named by id or handle, from the graph, the results and the caches, and from later loads."""
        if not users:
            raise BadInputError("name the users to erase, by id or handle.")
        had_report = self._folder.report in self._folder.own_files
        with self._relabelling() as graph:
            erased = erasure.erase(graph, [str(user) for user in users])
            self._folder.own_files.delete_within(self._folder.exports)
            if had_report:
                self._write_report()
        log.info("Your own files, sample sheets, backups and exports elsewhere are unchanged, and yours to clean.")
        return erased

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
