"""Walk a labelled study as Python objects. It needs the py2neo extra.

python examples/read_with_ogm.py stancegraph-demo
"""

import sys

from py2neo.ogm import Repository

from stancegraph import Study
from stancegraph.ogm import Hashtag

if __name__ == "__main__":
    with Study(sys.argv[1]) as study:
        study.hashtags()  # starts the server, and fails if the propagation is outdated
        server = study.status()
        graph = Repository(server.uri, auth=(server.user, server.password))
        for hashtag in graph.match(Hashtag).where(seed=True).order_by("_.name"):
            user = max(hashtag.users, key=lambda user: user.posts)
            print(f"#{hashtag.name} ({hashtag.stance}): its most active user is {user.screen_name} ({user.leaning})")
