"""Load a format that stancegraph does not know, by turning it into a DataFrame.

    python examples/own_format.py examples/forum.xml forum-study

Any of the field names in docs/formats.md may be a column. Hashtags, mentions and links come from the text.
"""

import sys
from xml.etree import ElementTree

import pandas as pd

from stancegraph import Study


def read_forum(path: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "id": message.get("number"),
            "author_handle": message.get("member"),
            "created_at": message.get("sent"),
            "text": message.text,
            "reply_id": message.get("answers"),
            "conversation_id": topic[0].get("number"),
        }
        for topic in ElementTree.parse(path).iter("topic")
        for message in topic
    )


if __name__ == "__main__":
    forum, folder = sys.argv[1:]
    with Study(folder) as study:
        study.load(read_forum(forum))
        print(study.query("MATCH (a)-[r:INTERACTS]->(b) RETURN a.screen_name, r.replies, b.screen_name"))
