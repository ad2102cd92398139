"""Evidence that the labels are right."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, overload

from stancegraph.errors import BadInputError
from stancegraph.loaders.sources import PathLike
from stancegraph.study.base import StudyBase

if TYPE_CHECKING:
    from stancegraph.validation.comparison import Comparison
    from stancegraph.validation.cross_validation import Agreement
    from stancegraph.validation.endpoint import Endpoint
    from stancegraph.validation.evaluate import Evaluation
    from stancegraph.validation.sample import Sampled
    from stancegraph.validation.zeroshot import Confirm, ModelLabelled

GoldFiles: TypeAlias = PathLike | Sequence[PathLike]
"""A file of users and their true sides, or one from each coder."""


class Validating(StudyBase):
    @overload
    def evaluate(
        self,
        gold: GoldFiles,
        *,
        settled: PathLike | None = ...,
        seed_check: bool | None = ...,
        device: str = ...,
        random_seed: int = ...,
    ) -> "Evaluation": ...

    @overload
    def evaluate(
        self,
        gold: None = ...,
        *,
        settled: PathLike | None = ...,
        seed_check: bool | None = ...,
        device: str = ...,
        random_seed: int = ...,
    ) -> "Agreement": ...

    def evaluate(
        self,
        gold: GoldFiles | None = None,
        *,
        settled: PathLike | None = None,
        seed_check: bool | None = None,
        device: str = "auto",
        random_seed: int = 0,
    ) -> "Evaluation | Agreement":
        """Score the labels against gold ones. Without gold, cross-validate on the training labels.

        The answers in `settled` overrule the coders'. `seed_check` leaves out each seed hashtag in turn. That
        takes a training for each, so it is the default only without gold.
        """
        paths = _gold_paths(gold, settled)
        with self._writing() as graph:
            if paths:
                from stancegraph.validation.evaluate import evaluate

                return evaluate(graph, paths, settled, bool(seed_check), device, random_seed)
            from stancegraph.validation.cross_validation import cross_validate

            return cross_validate(graph, seed_check, device, random_seed)

    def compare(
        self,
        gold: GoldFiles | None = None,
        *,
        settled: PathLike | None = None,
        against_zeroshot: bool = False,
        encoders: Sequence[str] = (),
        device: str = "auto",
        random_seed: int = 0,
    ) -> "Comparison":
        """The papers' baselines and networks beside the default: `evaluate --compare`. No stored label changes.

        They are scored against gold, against the zero-shot labels, or else by cross-validation. Each of
        `encoders` gets an MLP, and the first gives the networks their features.
        """
        from stancegraph.validation.compare import compare

        paths = _gold_paths(gold, settled)
        if paths and against_zeroshot:
            raise BadInputError("a table is scored against one thing. Give --gold or --against-zeroshot, not both.")
        named = [encoders] if isinstance(encoders, str) else list(encoders)
        with self._writing() as graph:
            return compare(graph, paths, settled, against_zeroshot, named, device, random_seed)

    def sample(
        self,
        size: int = 200,
        *,
        out: PathLike | None = None,
        describe: Mapping[str, str] | None = None,
        random_seed: int = 0,
    ) -> "Sampled":
        """Write a blind sheet of authors for people to code, as xlsx and CSV. `evaluate` reads the filled ones."""
        from stancegraph.validation.sample import sample

        with self._writing() as graph:
            return sample(graph, size, out, describe or {}, random_seed)

    def zeroshot(
        self,
        describe: Mapping[str, str] | None = None,
        *,
        model: str | None = None,
        endpoint: "str | Endpoint | None" = None,
        confirm: "Confirm | None" = None,
        users: PathLike | None = None,
        size: int = 200,
        posts: int = 20,
        device: str = "auto",
        random_seed: int = 0,
    ) -> "ModelLabelled":
        """Have a language model read users' most popular `posts`, and store its labels as `zeroshot_stance`.

        `describe` ends the sentence "The author is ..." for each side. The users are those in the file `users`,
        or else `size` authors at random. The model runs here unless an `endpoint` is named. Then the number of
        requests is logged first, and passed to `confirm`, which allows them by returning True. With no
        `confirm`, only an endpoint on this machine is sent any.
        """
        from stancegraph.validation.endpoint import Endpoint
        from stancegraph.validation.zeroshot import Question, zeroshot

        question = Question(dict(describe or {}), users, size, posts, random_seed)
        named = Endpoint(endpoint) if isinstance(endpoint, str) else endpoint
        with self._writing() as graph:
            return zeroshot(graph, question, model, named, confirm, device)


def _gold_paths(gold: GoldFiles | None, settled: PathLike | None) -> list[PathLike]:
    paths = [] if gold is None else [gold] if isinstance(gold, str | Path) else list(gold)
    if gold is not None and not paths:
        raise BadInputError("the list of gold files is empty. Name at least one.")
    if settled and not paths:
        raise BadInputError("--settled overrules coders' answers. Give their files with --gold.")
    return paths
