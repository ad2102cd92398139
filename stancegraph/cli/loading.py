"""Commands that read files."""

from typing import TYPE_CHECKING

from stancegraph.cli.commands import command
from stancegraph.cli.options import Files, RandomSeed, Reading, Selecting
from stancegraph.cli.output import print_table, printable
from stancegraph.text import counted

if TYPE_CHECKING:
    from stancegraph.loaders.summary import Contents, Inspection, Loaded
    from stancegraph.study import Study


def _show_contents(contents: "Contents") -> None:
    print(f"{counted(contents.posts, 'post')} by {counted(contents.authors, 'author')} ({contents.format})")
    details = {
        "retweet": contents.retweets,
        "embedded post": contents.posts_with_embedded - contents.posts,
        "advert": contents.adverts,
        "bad line": contents.bad_lines,
        "rounded id": contents.rounded_ids,
    }
    if parts := [counted(number, noun) for noun, number in details.items() if number]:
        print(f"  {', '.join(parts)}")


def show_loaded(loaded: "Loaded") -> None:
    _show_contents(loaded)
    if loaded.posts_before:
        print(f"  {loaded.new_posts:,} new, beside the {loaded.posts_before:,} that the study had")


def _show_inspection(inspection: "Inspection") -> None:
    _show_contents(inspection)
    for name, columns in inspection.columns.items():
        print()
        print_table([{"field": field, f"in {name}": column} for field, column in columns.items()])
    for post in inspection.examples:
        author = f"@{post['author_handle']}" if post["author_handle"] else post["author_id"]
        print(printable(f"{author}  {post['created_at'] or 'no date'}  id {post['id']}").join(["\n", ""]))
        print(f"  {printable(post['text'] or '')}")
        if post["hashtags"]:
            print(f"  hashtags: {printable(' '.join(post['hashtags']))}")


@command(_show_inspection)
def inspect(files: Files, reading: Reading) -> "Inspection":
    """Say what a load would read. Needs no database."""
    from stancegraph.loaders import summary

    return summary.inspect(*files, **reading.arguments())


@command(show_loaded)
def load(study: "Study", files: Files, reading: Reading, selecting: Selecting, random_seed: RandomSeed = 0) -> "Loaded":
    """Add files of posts to the graph."""
    return study.load(*files, select=selecting.selection(random_seed), **reading.arguments())


def _show_ids(ids: list[str]) -> None:
    for post_id in ids:
        print(printable(post_id))


@command(_show_ids)
def missing(study: "Study") -> list[str]:
    """Print the ids of referenced posts that the graph lacks."""
    return study.missing()
